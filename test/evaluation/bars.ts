import { join } from 'node:path';
import type { Task } from '../../dataset/schema/task.js';
import { createDataset } from '../../dataset/write/writer.js';
import type { PythonOverrides } from '../../extractors/python/settings/schema.js';
import { diffTrees } from '../../tree/patch.js';
import { LOCK } from '../export/shapes.js';
import { newFolder } from '../support/cli.js';
import { type Files, treeOf } from '../support/git-fixtures.js';
import { repo, repositoryFiles, taskFiles } from '../support/stored-task.js';

export const BARS = 'tally/bars.py';
export const GOLD = 'def bar(count):\n    return "*" * count\n';

export const INIT = `def total(counts):
    """
    >>> total([1, 2])
    3
    """
    return sum(counts)
`;

export const FILES = 'import doctest\n\nANY = 1\n\ndef slurp(path):\n    return open(path).read()\n';

const WORKSPACE = {
  'tally/__init__.py': INIT,
  'tally/marks.txt': '*',
  'tally/files.py': FILES,
  'tests/test_guide.txt': '>>> 1 + 1\n2\n',
  'tests/test_names.py':
    'import tally\n\ndef test_names(tmp_path):\n    (tmp_path / "a").write_text("")\n    assert not [name for name in dir(tally) if "test" in name or "total_" in name]\n',
  'testdata/three.txt': '***',
  'tally/wide.out': '*****',
  'tests/helpers.py': 'def check(found, expected):\n    assert found == expected\n',
};

/** Each test compares in another way. */
export const TESTS = `import unittest
from pathlib import Path
from unittest import mock

import pytest
from helpers import check
from tally.bars import bar

ROOT = Path(__file__).parent.parent


def test_one():
    assert bar(1) == "*"


@pytest.mark.parametrize("count, expected", [(2, "**")], ids=["two"])
def test_case(count, expected):
    assert [bar(count)] == [expected]


def test_golden():
    assert bar(3) == (ROOT / "testdata/three.txt").read_text()


def test_found():
    assert bar(5) == next(ROOT.glob("t*/*.out")).read_text()


def test_own_wildcard():
    assert {"bar": bar(6), "at": 1} == {"bar": "******", "at": mock.ANY}


def test_helper():
    check(bar(7), "*******")


class Bars(unittest.TestCase):
    def test_in_case(self):
        self.assertEqual(bar(4), "****")
`;
const NAMES = ['one', 'case[two]', 'golden', 'found', 'own_wildcard', 'helper'].map((name) => `test_${name}`);

export interface Feature {
  name: string;
  gold: string;
  tests: string;
  /** Without their file. */
  graded: string[];
}

export const PLAIN: Feature = {
  name: 'bars',
  gold: GOLD,
  tests: TESTS,
  graded: [...NAMES, 'Bars::test_in_case'],
};

export const idOf = ({ name }: Feature): string => `acme__shapes.aaaaaaaa.${name}.00000000.lv1`;

/** A hand-made task for each feature, which writes `tally/NAME.py`. It needs no extraction. */
export async function barsDataset(features: readonly Feature[], overrides: PythonOverrides = {}) {
  const filesOf = ({ name, gold, tests }: Feature): [Files, Files] => [
    { [`tally/${name}.py`]: gold },
    { [`tests/test_${name}.py`]: tests },
  ];
  const source: Files = Object.assign({}, WORKSPACE, ...features.flatMap(filesOf));
  const files = repositoryFiles(source);
  const { settings } = files.environment;
  files.environment.lock = `${LOCK.join('\n')}\n`;
  settings.project.metadata = { METADATA: 'Metadata-Version: 2.1\nName: shapes\nVersion: 1.0\n' };
  settings.pytest = { cwd: '.', paths: ['tally', 'tests'], args: ['--doctest-modules'], ini: {} };
  settings.overrides = overrides;

  const dir = join(newFolder(), 'dataset');
  const dataset = await createDataset(dir);
  await dataset.writeRepository(repo, files);
  const starts = new Map<Feature, Files>();
  for (const feature of features) {
    const [gold, hidden] = filesOf(feature);
    const start = Object.fromEntries(
      Object.entries(source).filter(([path]) => !(path in gold || path in hidden)),
    );
    const stored = taskFiles(idOf(feature), {
      goldPatch: await diffTrees(treeOf(start), treeOf({ ...start, ...gold })),
      testsPatch: await diffTrees(treeOf(start), treeOf({ ...start, ...hidden })),
    });
    const fields: Partial<Task> = {
      fail_to_pass: feature.graded.map((name) => `tests/test_${feature.name}.py::${name}`),
      pass_to_pass: [
        'tally/__init__.py::tally.total',
        'tests/test_guide.txt::test_guide.txt',
        'tests/test_names.py::test_names',
      ],
      protected: Object.keys(source).filter((path) => path.startsWith('tests/')),
    };
    await dataset.writeTask({ ...stored, task: { ...stored.task, ...fields } });
    starts.set(feature, start);
  }
  const patchOf = async (feature: Feature, changes: Files): Promise<string> =>
    String(
      await diffTrees(treeOf(starts.get(feature) ?? {}), treeOf({ ...starts.get(feature), ...changes })),
    );
  return { dir, patchOf };
}
