import { beforeAll, describe, expect, test } from 'vitest';
import type { TraceResult } from '../../execution/options.js';
import { findInterpreters } from '../../extractors/python/environment/interpreter/host.js';
import { cli, cliJson } from '../support/cli.js';
import { DISCOUNT, repositoryOf, shop } from '../support/shop.js';

const TOTAL = 'shop/prices.py::total';

const files = {
  ...shop,
  'shop/basket.py': `from shop.prices import total

EMPTY = total([])


class Basket:
    def __init__(self):
        self.prices = []

    @property
    def cost(self):
        def add_up():
            return total(price for price in self.prices)

        return add_up()
`,
  'tests/test_outcomes.py': `import os
import pytest
from shop import prices
from shop.basket import Basket

@pytest.fixture(scope="module")
def basket():
    return Basket()

@pytest.fixture
def broken():
    raise RuntimeError

def test_fixture_first(basket):
    assert basket.cost == 0

def test_fixture_second(basket):
    assert basket.prices == []

def test_failed():
    assert prices.total([]) == 1

def test_error(broken): ...

@pytest.mark.skip
def test_skipped(): ...

@pytest.mark.xfail
def test_xfailed():
    assert False

@pytest.mark.xfail
def test_xpassed(): ...

def test_crash():
    os._exit(1)
`,
  'tests/test_elsewhere.py': `import asyncio, multiprocessing, os, subprocess, sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
import pytest
from shop import prices

CODE = "from shop import prices; prices.discounted(8, 50)"
POOLS = {"threads": ThreadPoolExecutor(1), "processes": ProcessPoolExecutor(1)}

def run(*words, **options):
    subprocess.run([sys.executable, *words], check=True, **options)

def test_child():
    run("-c", CODE)

def test_child_without_variables(tmp_path):
    run("-c", CODE, env={}, cwd=tmp_path)

def test_isolated_child():
    run("-I", "-c", CODE)

def test_grandchild():
    run("-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {CODE!r}], check=True)")

def test_shell():
    assert os.system(f"python -c '{CODE}'") == 0

def test_shell_with_its_own_variables():
    subprocess.run(f"python -c '{CODE}'", shell=True, check=True, env={"PATH": os.environ["PATH"]})

def test_asyncio_child():
    async def start():
        return await (await asyncio.create_subprocess_exec(sys.executable, "-c", CODE)).wait()
    assert asyncio.run(start()) == 0

@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver", "forkserver"])
def test_multiprocessing(method):
    process = multiprocessing.get_context(method).Process(target=prices.discounted, args=(8, 50))
    process.start()
    process.join()
    assert process.exitcode == 0

@pytest.mark.parametrize("turn", ["first", "second"])
@pytest.mark.parametrize("kind", POOLS)
def test_lasting_pool(kind, turn):
    assert POOLS[kind].submit(prices.discounted, 8, 50).result() == 4
`,
  'tests/test_unfollowed.py': `import subprocess, sys

def test_child_without_site():
    subprocess.run([sys.executable, "-S", "-c", "pass"], check=True)
`,
};

const minors = (await findInterpreters()).map(({ version }) => Number(version.split('.')[1]));
const hooks = [
  { hook: 'sys.monitoring', minor: minors.filter((minor) => minor >= 12).sort((a, b) => a - b)[0] },
  { hook: 'sys.settrace', minor: minors.filter((minor) => minor < 12).sort((a, b) => a - b)[0] },
];

for (const { hook, minor } of hooks) {
  const title = minor ? `on Python 3.${minor}` : '(skipped: this machine has no such Python)';
  describe.skipIf(!minor)(`trace --json with ${hook} ${title}`, () => {
    let trace: TraceResult;
    const inFile = (file: string) =>
      Object.fromEntries(
        Object.entries(trace.tests)
          .filter(([id]) => id.startsWith(`tests/${file}::`))
          .map(([id, result]) => [id.split('::')[1], result]),
      );
    beforeAll(async () => {
      trace = await cliJson(['trace', '--repo', await repositoryOf(files), '--python', `3.${minor}`]);
    });

    test('gives each outcome, credits a shared fixture to all its users, and an import to none', () => {
      const init = 'shop/basket.py::Basket.__init__';
      expect(inFile('test_outcomes.py')).toEqual({
        test_fixture_first: { outcome: 'passed', functions: [init, 'shop/basket.py::Basket.cost', TOTAL] },
        test_fixture_second: { outcome: 'passed', functions: [init] },
        test_failed: { outcome: 'failed', functions: [TOTAL] },
        test_error: { outcome: 'error', functions: [] },
        test_skipped: { outcome: 'skipped', functions: [] },
        test_xfailed: { outcome: 'xfailed', functions: [] },
        test_xpassed: { outcome: 'xpassed', functions: [] },
        test_crash: { outcome: 'error', functions: [], incomplete: true },
      });
      expect(trace.seconds).toBeGreaterThan(0);
    });

    test('credits calls in other processes and threads to the test that caused them', () => {
      const results = inFile('test_elsewhere.py');
      const credited = { outcome: 'passed', functions: [DISCOUNT] };
      expect(Object.keys(results)).toHaveLength(15);
      expect(results).toEqual(Object.fromEntries(Object.keys(results).map((name) => [name, credited])));
    });

    test('says when it could not follow a child', () => {
      expect(inFile('test_unfollowed.py')).toEqual({
        test_child_without_site: { outcome: 'passed', functions: [], incomplete: true },
      });
    });
  });
}

test('trace prints each test with its functions', async () => {
  const { stdout, exitCode } = await cli(['trace', '--repo', await repositoryOf(shop)]);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(`tests/test_totals.py::test_total  passed\n  ${TOTAL}\n`);
  expect(stdout).toContain('Traced 4 tests');
});
