import { assert, beforeAll, expect, test, vi } from 'vitest';
import { type MeasuredStrength, measureStrength } from '../../../pipeline/strength/strength.js';
import { applyEdits, textFile } from '../../../tree/tree.js';
import { cliVariables } from '../../support/cli.js';
import { withProject } from '../../support/prepared-project.js';
import { repositoryOf, shop } from '../../support/shop.js';

/** A swap of code, or a run of only some tests, would get each of these wrong. */
const AWKWARD = `RATE = 7


def adder(step):
    def add(value):
        return value + step

    return add


add_two = adder(2)


def scaled(value, factor=3):
    return value * factor


def pair():
    return [1, 2]


def same(value):
    return value


def ignored():
    return 5


def in_child():
    return 6


def unused():
    return 8
`;

const TESTS = `import subprocess
import sys

import pytest

from shop import awkward, extra

ORDER = []


@pytest.fixture(scope="module")
def shared():
    return awkward.pair()


def test_import_time():
    assert (awkward.RATE, awkward.add_two(1), awkward.scaled(2), extra.NEEDED) == (7, 3, 6, True)


def test_sets_up(shared):
    ORDER.append(1)


def test_checks_shared(shared):
    assert awkward.same(shared) == [1, 2]


def test_needs_an_earlier_test():
    awkward.ignored()
    assert ORDER


def test_child():
    code = "from shop.awkward import in_child; assert in_child() == 6"
    subprocess.run([sys.executable, "-c", code], check=True)
`;

const FILE = 'shop/awkward.py';
const limits = { runSeconds: 120, testSeconds: 60 };
const lineOf = (text: string) => AWKWARD.split('\n').findIndex((line) => line.includes(text)) + 1;

let all: MeasuredStrength;
let draws: MeasuredStrength[];
let uncompilable: string[];

beforeAll(async () => {
  for (const [name, value] of Object.entries(cliVariables())) vi.stubEnv(name, value);
  const repo = await repositoryOf({
    ...shop,
    [FILE]: AWKWARD,
    'shop/extra.py': 'NEEDED = True\n',
    'shop/spare.py': 'SPARE = True\n',
    'tests/test_awkward.py': TESTS,
  });
  await withProject({ repo }, {}, async ({ mutator, tests: runner }, { tree: source }) => {
    const solved = source;
    const withTests = applyEdits(
      solved,
      new Map([FILE, 'shop/extra.py', 'shop/spare.py'].map((file) => [file, null])),
    );
    const tests = [...TESTS.matchAll(/def (test_\w+)/g)].map(([, name]) => `tests/test_awkward.py::${name}`);
    const lines: [number, number][] = [[1, lineOf('return 8')]];
    const gold = await runner.run(solved, { limits, only: tests, watch: { [FILE]: lines } });
    const removed = [{ file: FILE, kind: 'function' as const, lines }];
    assert(mutator);
    const input = { mutator, limits, trees: { solved, withTests }, removed, tests, gold };

    all = await measureStrength({ ...input, mutants: 100, seed: 0 });
    draws = [];
    const whole = { ...input, trees: { solved, withTests: solved } };
    for (const seed of [1, 1, 2]) draws.push(await measureStrength({ ...whole, mutants: 3, seed }));

    const edits = new Map([[FILE, textFile(AWKWARD.replace('return 8', 'await 8'))]]);
    const mutants = [tests, []].map((reaching) => ({ edits, reaching }));
    const { results } = await mutator.run(solved, { mutants, tests, limits, processorSeconds: 5 });
    uncompilable = results.map(({ status }) => status);
  });
});

function verdicts(text: string): string[] {
  const lines = all.logs['strength.log']?.split('\n') ?? [];
  return [
    ...new Set(
      lines.filter((line) => line.endsWith(`:${lineOf(text)}`)).map((line) => line.split(' ')[0] ?? ''),
    ),
  ];
}

test.each([
  ['a value of the module', 'RATE = 7'],
  ['a closure that the import made', 'value + step'],
  ['a default argument', 'factor=3'],
  ['code that a shared fixture ran for an earlier test', '[1, 2]'],
  ['code that only a child interpreter runs', 'return 6'],
])('a mutant of %s is caught', (_, text) => {
  expect(verdicts(text)).toEqual(['failed']);
});

test('a test that fails only because an earlier one was left out catches nothing', () => {
  expect(verdicts('return 5')).toEqual(['passed']);
});

test('code that no test runs survives, and lowers the coverage', () => {
  expect(verdicts('return 8')).toEqual(['passed']);
  // Of nine statements, `unused` never runs and `in_child` is not seen to.
  expect(all.strength?.line_coverage).toBe(0.778);
});

test('a file that the tests do not miss is named', () => {
  expect(all.strength?.partial).toEqual({ solutions: 3, survivors: ['shop/spare.py'] });
});

test('a mutant that does not compile is neither caught nor a survivor', () => {
  expect(uncompilable).toEqual(['invalid', 'invalid']);
});

test('the seed alone decides the result', () => {
  const [first, again, other] = draws.map(({ strength, logs }) => ({
    strength,
    drawn: logs['strength.log']?.replace(/[\d.]+ s/g, ''),
  }));
  expect(again).toEqual(first);
  expect(other?.drawn).not.toEqual(first?.drawn);
});
