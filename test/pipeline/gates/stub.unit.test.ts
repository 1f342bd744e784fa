import { expect, test } from 'vitest';
import type { RunRequest, TestResult } from '../../../extractors/seam/test-run.js';
import { StubRuns } from '../../../pipeline/gates/stub.js';
import { type Tree, textFile } from '../../../tree/tree.js';
import { FAIL, HANG, PASS, runOf, SKIP } from '../../support/test-run.js';

const RESULTS: Record<string, TestResult> = {
  p: PASS,
  f: FAIL,
  s: SKIP,
  h: HANG,
};

/** Each test passes, fails, is skipped or hangs: first with stubs that return nothing, then with those that raise. */
function stubsOf(
  behaviours: string[],
  minTests: number,
  name = (index: number) => `a.test.toy::test_${index}`,
) {
  const ids = behaviours.map((_, index) => name(index));
  const cost = { runs: 0, hangs: 0 };
  async function run(tree: Tree, { only = [], stopAtHang }: RunRequest) {
    cost.runs++;
    const results: Record<string, TestResult> = {};
    for (const id of only) {
      const letter = behaviours[ids.indexOf(id)]?.[Number(tree.has('raise'))] ?? '';
      results[id] = RESULTS[letter] as TestResult;
      cost.hangs += Number(letter === 'h');
      if (letter === 'h' && stopAtHang) break;
    }
    return runOf(results, { collected: ids });
  }
  const setup = {
    tests: { run, repeatedly: () => Promise.reject() },
    trees: { workspace: new Map(), withTests: new Map(), solved: new Map() },
    limits: { runSeconds: 1, testSeconds: 1 },
  };
  const codebase = { stub: (_: unknown, behaviour: string) => new Map([[behaviour, textFile('')]]) };
  return {
    ids,
    cost,
    stubs: new StubRuns(setup, { codebase, functions: [], kept: [], failToPass: ids, minTests }),
  };
}

test('without a hang, two runs count every test', async () => {
  const { stubs, ids, cost } = stubsOf(['ff', 'pf', 'ff', 'fp', 'ff', 'ff'], 3);
  expect(await stubs.judge(ids)).toMatchObject({
    status: 'passed',
    test_functions: 4,
    summary: expect.stringMatching(/^4 /),
  });
  expect(cost.runs).toBe(2);
});

test('of many tests a few are tried, and the rest only if those are not enough', async () => {
  const plenty = stubsOf(Array(400).fill('ff'), 3);
  expect(await plenty.stubs.judge(plenty.ids)).toMatchObject({
    status: 'passed',
    summary: expect.stringMatching(/^at least 16 /),
  });
  expect(plenty.cost.runs).toBe(2);
  const scarce = stubsOf([...Array(397).fill('pf'), 'ff', 'ff', 'ff'], 3);
  expect(await scarce.stubs.judge(scarce.ids)).toMatchObject({ status: 'passed', test_functions: 3 });
});

test.each([
  ['passes with stubs that return nothing', 'pf'],
  ['passes with stubs that raise', 'fp'],
  ['is skipped', 'ss'],
])('fails where one test too many %s', async (_, behaviour) => {
  const { stubs, ids } = stubsOf(['ff', 'ff', behaviour], 3);
  expect(await stubs.judge(ids)).toMatchObject({ status: 'failed', test_functions: 2, required: 3 });
});

test('only as many hangs are waited for as the answer needs, and more when tests turn out unfair', async () => {
  const { stubs, ids, cost } = stubsOf(Array(40).fill('hf'), 3);
  expect(await stubs.judge(ids)).toMatchObject({
    status: 'passed',
    summary: expect.stringMatching(/^at least 3 /),
  });
  expect(cost.hangs).toBe(3);
  expect(await stubs.areEnough((id) => id !== ids[0])).toBe(true);
  expect(cost.hangs).toBe(4);
});

test('the cases of one function count once, and hang once', async () => {
  const { stubs, ids, cost } = stubsOf(
    Array(40).fill('hh'),
    2,
    (index) => `a.test.toy::test_${Math.floor(index / 20)}[${index}]`,
  );
  expect(await stubs.judge(ids)).toMatchObject({ status: 'passed', test_functions: 2 });
  expect(cost.hangs).toBe(4);
});

test('the answer is always that of running every test with both stubs', async () => {
  const kinds = ['p', 'f', 'h'].flatMap((first) => ['p', 'f', 'h'].map((second) => first + second));
  let suites: string[][] = [[]];
  for (let size = 0; size < 4; size++)
    suites = suites.flatMap((suite) => kinds.map((kind) => [...suite, kind]));
  const wrong = [];
  for (const suite of suites) {
    const { stubs, ids } = stubsOf(suite, 2);
    for (const unfair of [0, 1]) {
      const catching = suite.slice(unfair).filter((kind) => !kind.includes('p'));
      if (((await stubs.judge(ids.slice(unfair))).status === 'passed') !== catching.length >= 2)
        wrong.push(suite);
    }
  }
  expect(wrong).toEqual([]);
});

test('where files are costly, the fullest is tried first, and the others only if that is not enough', async () => {
  const idsIn = (file: string, count: number) =>
    Array.from({ length: count }, (_, index) => `${file}::t${index}`);
  async function filesTried(catching: string) {
    const tried: string[] = [];
    async function run(_: Tree, { only = [] }: RunRequest) {
      tried.push([...new Set(only.map((id) => id[0]))].join(''));
      return runOf(Object.fromEntries(only.map((id) => [id, id.startsWith(catching) ? FAIL : PASS])));
    }
    const codebase = { stub: () => new Map(), conventions: { hasCostlyTestFiles: true } };
    const request = {
      codebase,
      functions: [],
      kept: [],
      failToPass: [...idsIn('a', 2), ...idsIn('b', 4)],
      minTests: 1,
    };
    const stubs = new StubRuns({ tests: { run }, trees: { solved: new Map() } } as never, request as never);
    expect(await stubs.areEnough()).toBe(true);
    return tried;
  }
  expect([await filesTried('b'), await filesTried('a')]).toEqual([
    ['b', 'b'],
    ['b', 'a', 'a'],
  ]);
});
