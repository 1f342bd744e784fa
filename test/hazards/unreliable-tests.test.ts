import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { isRunning } from '../runtime/setup.js';
import { type Carved, carve } from '../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';
import { expectSound } from '../support/soundness.js';

const everySecondRun = (name: string, folder: string, failsFirst: boolean) => `
def test_${name}():
    flag = pathlib.Path(${folder}) / "${name}.flag"
    ran_before = flag.exists()
    flag.unlink() if ran_before else flag.touch()
    assert prices.discounted(10, 10) == 9
    assert ran_before is ${failsFirst ? 'True' : 'False'}
`;

const failingTests = `import pathlib, tempfile
from shop import prices

def test_always_fails():
    assert prices.discounted(10, 10) == 1
${everySecondRun('counts_in_temp', 'tempfile.gettempdir()', false)}
${everySecondRun('counts_at_home', 'pathlib.Path.home()', true)}
${everySecondRun('counts_in_workspace', 'pathlib.Path(__file__).parent', false)}`;

describe('tests that fail always, or on every second run', () => {
  let carved: Carved;
  beforeAll(async () => {
    const repo = await repositoryOf({
      ...shop,
      'tests/test_failing.py': failingTests,
      'tests/test_unloadable.py': 'raise RuntimeError("no licence key")\n',
    });
    carved = await carve(repo, DISCOUNT);
  });

  test('are never graded, and each has its reason', () => {
    expect(carved.task.fail_to_pass).toEqual(DISCOUNT_TESTS);
    expect(carved.task.pass_to_pass).toEqual(['tests/test_totals.py::test_total']);
    const reasons = carved.leftOut.map(({ test, reason }) => [test.split('::').at(-1), reason]);
    expect(Object.fromEntries(reasons)).toEqual({
      'tests/test_unloadable.py': 'RuntimeError: no licence key',
      test_always_fails: 'AssertionError: assert 9 == 1',
      test_counts_at_home: expect.stringContaining('AssertionError'),
      test_counts_in_temp: expect.stringContaining('passes in some runs and not in others'),
      test_counts_in_workspace: expect.stringContaining('passes in some runs and not in others'),
    });
  });

  test('leave a task that its gold patch resolves', () => expectSound(carved));
});

describe('tests that hang or kill the interpreter', () => {
  const mark = randomUUID();
  const deadlyTests = `import os, signal, subprocess, sys, time
import pytest

def test_hangs():
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", "${mark}"], start_new_session=True)
    time.sleep(600)

@pytest.mark.parametrize("case", range(13))
def test_exits(case):
    os._exit(0)

def test_is_killed():
    os.kill(os.getpid(), signal.SIGKILL)

def test_ends_the_session():
    pytest.exit("enough")

def test_interrupts():
    raise KeyboardInterrupt

def test_comes_after():
    assert sum([1]) == 1
`;
  let carved: Carved;
  beforeAll(async () => {
    const repo = await repositoryOf({
      ...shop,
      'tests/test_deadly.py': deadlyTests,
      'tests/deadly/conftest.py': 'import os\n\nos._exit(3)\n',
      'tests/deadly/test_unreached.py': 'def test_unreached(): ...\n',
      'tests/test_deadly_import.py': 'import os\n\nos._exit(3)\n',
    });
    carved = await carve(repo, DISCOUNT, ['--timeout', '12']);
  });

  test('are named and left out', () => {
    expect(Object.fromEntries(carved.leftOut.map(({ test, kind }) => [test, kind]))).toEqual({
      'tests/test_deadly.py::test_hangs': 'hanging',
      ...Object.fromEntries(
        Array.from({ length: 13 }, (_, index) => [`tests/test_deadly.py::test_exits[${index}]`, 'crashing']),
      ),
      'tests/deadly': 'crashing',
      'tests/test_deadly.py::test_is_killed': 'crashing',
      'tests/test_deadly.py::test_ends_the_session': 'crashing',
      'tests/test_deadly.py::test_interrupts': 'crashing',
      'tests/test_deadly_import.py': 'crashing',
    });
    for (const { test } of carved.leftOut) expect(carved.stderr).toContain(test);
  });

  test('do not keep the rest from becoming a task', () => {
    expect(carved.task.fail_to_pass).toEqual(DISCOUNT_TESTS);
    expect(carved.task.pass_to_pass).toEqual([
      'tests/test_deadly.py::test_comes_after',
      'tests/test_totals.py::test_total',
    ]);
  });

  test('leave no process', () => {
    expect(isRunning(mark)).toBe(false);
  });
});
