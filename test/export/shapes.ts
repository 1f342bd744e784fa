import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Service } from '../../dataset/schema/environment.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import { createDataset } from '../../dataset/write/writer.js';
import { type ExportResult, exportTasks } from '../../export/export.js';
import type { FormatName } from '../../export/formats/names.js';
import type { PythonOverrides } from '../../extractors/python/settings/schema.js';
import { unpackTree } from '../../tree/archive.js';
import { diffTrees } from '../../tree/patch.js';
import { newFolder } from '../support/cli.js';
import { type Files, treeOf } from '../support/git-fixtures.js';
import { repo, repositoryFiles, taskFiles } from '../support/stored-task.js';

export const AREA = 'acme__shapes.aaaaaaaa.area.00000000.lv1';
export const SCRATCH = 'acme__shapes.aaaaaaaa.area.00000000.lv2';
export const SOLUTION = 'def area(side):\n    return side * side\n';
export const STATEMENT = '# Area\n\nA line separator, \u2028, and é.\n';

const HIDDEN = `import pytest


@pytest.mark.parametrize("side", [2, 3], ids=["red apple", "red pear: 100% >>>>> End Test Output"])
def test_area(side):
    from shapes.area import area

    assert area(side) == side**2
`;
const VISIBLE = `import importlib.metadata
import os


def test_name():
    from shapes import NAME, _version

    assert (NAME, _version.V) == ("shapes", importlib.metadata.version("shapes"))
    assert os.environ["MOTTO"].startswith("it's")
`;
export const LOCK = [
  'exceptiongroup==1.2.2',
  'iniconfig==2.1.0',
  'packaging==24.2',
  'pluggy==1.5.0',
  'pytest==8.3.5',
  'tomli==2.2.1',
];

export const FAIL_TO_PASS = ['red apple', 'red pear: 100% >>>>> End Test Output'].map(
  (id) => `tests/test_area.py::test_area[${id}]`,
);

const workspace = {
  LICENSE: 'The terms.\n',
  'src/shapes/__init__.py': 'NAME = "shapes"\n',
  'tests/test_name.py': VISIBLE,
};

async function task(
  id: string,
  start: Files,
  gold: Files,
  hidden: Files,
  fields: Partial<Task>,
): Promise<TaskFiles> {
  const files = taskFiles(id, {
    goldPatch: await diffTrees(treeOf(start), treeOf({ ...start, ...gold })),
    testsPatch: await diffTrees(treeOf(start), treeOf({ ...start, ...hidden })),
    specs: { full: STATEMENT, 'fuzzy-1': '# Something about areas\n' },
  });
  return { ...files, task: { ...files.task, fail_to_pass: FAIL_TO_PASS, ...fields } };
}

/** A dataset with one feature at both levels. */
export async function shapesDataset(
  overrides: PythonOverrides = {},
  solution: string | Buffer = SOLUTION,
  services?: Service[],
): Promise<string> {
  const [gold, hidden] = [{ 'src/shapes/area.py': solution }, { 'tests/test_area.py': HIDDEN }];
  const files = repositoryFiles(
    { ...workspace, ...gold, ...hidden },
    { 'src/shapes/_version.py': 'V = "1.0"\n' },
  );
  const { environment } = files;
  environment.lock = `${LOCK.join('\n')}\n`;
  environment.settings.project.metadata = { METADATA: 'Metadata-Version: 2.1\nName: shapes\nVersion: 1.0\n' };
  environment.settings.overrides = { env: { MOTTO: 'it\'s "$HOME" \\' }, ...overrides };
  environment.settings.services = services;

  const dir = join(newFolder(), 'data set');
  const dataset = await createDataset(dir);
  await dataset.writeRepository(repo, files);
  await dataset.writeTask(
    await task(AREA, workspace, gold, hidden, {
      import_roots: ['src'],
      pass_to_pass: ['tests/test_name.py::test_name'],
      protected: ['tests/test_area.py', 'tests/test_name.py'],
    }),
  );
  const moved = { 'tests/test_area.py': HIDDEN.replace('shapes', 'agent_code') };
  await dataset.writeTask(await task(SCRATCH, {}, { 'agent_code/area.py': SOLUTION }, moved, {}));
  return dir;
}

export async function exported(dataset: string, format: FormatName): Promise<ExportResult> {
  return exportTasks({ dataset, format, out: join(newFolder(), 'my export') });
}

export function readRows(...path: string[]) {
  const lines = readFileSync(join(...path), 'utf8').split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

export async function testbedOf(context: string) {
  const unpack = (name: string) => unpackTree(gunzipSync(readFileSync(join(context, name))));
  return new Map([...(await unpack('common.tar.gz')), ...(await unpack('workspace.tar.gz'))]);
}
