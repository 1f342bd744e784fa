import { basename } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import type { RunRequest, TestRun } from '../../../../extractors/seam/test-run.js';
import { describeUnloaded, leftOutAtFirst } from '../../../../pipeline/baseline/left-out.js';
import { applyEdits } from '../../../../tree/tree.js';
import { cliVariables } from '../../../support/cli.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { withProject } from '../../../support/prepared-project.js';
import { repositoryOf, shop } from '../../../support/shop.js';

const generous = { runSeconds: 200, testSeconds: 100 };
let repo: string;

beforeAll(async () => {
  for (const [name, value] of Object.entries(cliVariables())) vi.stubEnv(name, value);
  repo = await repositoryOf(shop);
});

function runWith(files: Record<string, string>, request: RunRequest): Promise<TestRun> {
  return withProject({ repo }, {}, ({ tests }, { tree: source }) =>
    tests.run(applyEdits(source, treeOf(files)), request),
  );
}

test('a test, a shared fixture and a slow test each have their limit, and a run can stop at a hang', async () => {
  const source = `import time, pytest

@pytest.fixture(scope="session")
def database():
    time.sleep(2.2)

def test_first(database): ...
def test_slow(): time.sleep(2.2)
def test_hangs(): time.sleep(600)
def test_unreached(): ...
`;
  const only = ['first', 'slow', 'hangs', 'unreached'].map((name) => `tests/test_it.py::test_${name}`);
  const own = { callSeconds: 2, fixtureSeconds: 100, slow: { 'tests/test_it.py::test_slow': 100 } };
  const run = await runWith(
    { 'tests/test_it.py': source },
    { limits: { ...generous, own }, only, stopAtHang: true },
  );
  expect(run.status).toBe('finished');
  expect([...run.results.values()]).toMatchObject([
    { outcome: 'passed' },
    { outcome: 'passed' },
    // A busy machine gives the second try up to ten times as long.
    { problem: { type: 'Hang' }, seconds: expect.toSatisfy((limit) => limit >= 2 && limit < 21) },
  ]);
});

test('a run lists the files that it leaves behind, apart from caches and its own temp folders', async () => {
  const source = `import os, pathlib, tempfile

def test_tidy(tmp_path):
    (tmp_path / "a").write_text("")
    os.makedirs(os.path.expanduser("~/.cache/tool"))
    tempfile.NamedTemporaryFile().close()

def test_untidy():
    os.mkdir("made")
    os.remove("old.txt")
    pathlib.Path("edited.txt").write_text("other")
    pathlib.Path.home().joinpath(".toolrc").touch()
    pathlib.Path(tempfile.gettempdir(), "tool.lock").touch()
`;
  const leftBy = async (name: string) => {
    const request = { limits: generous, only: [`tests/test_it.py::test_${name}`], listsLeftovers: true };
    return (await runWith({ 'tests/test_it.py': source, 'old.txt': '', 'edited.txt': '' }, request))
      .leftovers;
  };
  expect(await leftBy('tidy')).toEqual([]);
  expect((await leftBy('untidy'))?.map((path) => basename(path)).sort()).toEqual([
    '.toolrc',
    'edited.txt',
    'made',
    'old.txt',
    'tool.lock',
  ]);
});

test('an odd variation has another path, even as the first run', async () => {
  const source = 'import os\ndef test_path(): assert os.path.basename(os.getcwd()) == "workspace"\n';
  const only = ['tests/test_it.py::test_path'];
  const outcomeOf = async (variation: number) =>
    (await runWith({ 'tests/test_it.py': source }, { limits: generous, only, variation })).results.get(
      only[0],
    )?.outcome;
  expect([await outcomeOf(1), await outcomeOf(2)]).toEqual(['failed', 'passed']);
});

test('a run can end as soon as it knows that a file does not load', async () => {
  const run = await runWith(
    { 'tests/test_it.py': 'import absent\n' },
    { limits: generous, stopIfUnloaded: true },
  );
  expect([run.status, [...run.uncollected.keys()], run.results.size]).toEqual([
    'finished',
    ['tests/test_it.py'],
    0,
  ]);
  expect(run.collected).not.toEqual([]);
});

test('where many tests fail, the first get a traceback and all get their cause', async () => {
  const source = `import pytest

@pytest.mark.parametrize("number", range(30))
def test_fails(number):
    raise KeyError(number) if number != 25 else Unprintable()

class Unprintable(Exception):
    def __str__(self):
        raise NotImplementedError
`;
  const only = Array.from({ length: 30 }, (_, number) => `tests/test_it.py::test_fails[${number}]`);
  const run = await runWith({ 'tests/test_it.py': source }, { limits: generous, only });
  expect([...run.results.values()].map(({ problem }) => problem)).toEqual(
    only.map((_, number) =>
      number === 25 ? { type: 'Unprintable', message: '' } : { type: 'KeyError', message: `${number}` },
    ),
  );
  expect(run.log.match(/^Traceback/gm)).toHaveLength(20);
});

test('the traced run gives up on what keeps stalling, counts across a crash, and counts what does not load', async () => {
  const files = {
    // Stands in for the waiting.
    'tests/conftest.py': `import pytest

@pytest.hookimpl(tryfirst=True)
def pytest_runtest_logreport(report):
    if report.failed:
        report.duration = 20
`,
    'tests/test_cases.py': `import os, pytest

@pytest.mark.parametrize("case", range(5))
def test_waits(case):
    assert False

def test_passes(capfd):
    with capfd.disabled():
        os.write(2, b"[0123456789ab 99/99]")
`,
    'tests/test_network.py': Array.from({ length: 9 }, (_, n) =>
      n === 2 ? 'def test_2(): __import__("os")._exit(1)\n' : `def test_${n}(): assert False\n`,
    ).join(''),
    'tests/test_cli.py': 'import absent_package\ndef test_a(): ...\ndef test_b(): ...\n',
  };
  const counts: number[][] = [];
  const run = await runWith(files, {
    limits: generous,
    trace: true,
    onCount: (...count) => counts.push(count),
  });
  const givenUp = [...run.results].filter(([id, result]) => leftOutAtFirst(id, result).kind === 'not-run');
  expect(givenUp.map(([id]) => id.split('::')[1])).toEqual([
    'test_waits[3]',
    'test_waits[4]',
    'test_7',
    'test_8',
  ]);
  expect(run.results.get('tests/test_cases.py::test_passes')?.outcome).toBe('passed');

  expect([counts.at(-1), new Set(counts.map(([, total]) => total))]).toEqual([[19, 19], new Set([19])]);
  expect(run.log.match(/\[\w{12} \d+\/\d+\]/g)).toEqual(['[0123456789ab 99/99]']);
  expect(describeUnloaded(run)).toEqual([
    "tests/test_cli.py cannot be loaded (No module named 'absent_package'), which loses 2 tests",
  ]);
});
