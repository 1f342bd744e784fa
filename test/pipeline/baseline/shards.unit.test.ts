import { expect, test } from 'vitest';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import { Slots } from '../../../execution/slots.js';
import type { RunRequest, TestRun } from '../../../extractors/seam/test-run.js';
import { measureBaseline } from '../../../pipeline/baseline/baseline.js';
import { planShards } from '../../../pipeline/baseline/shards.js';
import { FAIL, PASS, runOf, UNLOADABLE } from '../../support/test-run.js';

const times = (count: number, make: (index: number) => string | string[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
const suiteOf = (files: number, each: number) => times(files, (f) => times(each, (t) => `f${f}::t${t}`));
const LARGE = suiteOf(12, 90);

/** `canList` is whether the runner knows of shards. */
async function measure(suite: string[], { jobs = 2, canList = true, alter = (run: TestRun) => run } = {}) {
  const requests: RunRequest[] = [];
  async function run(request: RunRequest): Promise<TestRun> {
    const { only, listAbove } = request;
    requests.push(request);
    if (canList && listAbove && suite.length > listAbove.functions) return runOf({}, { collected: suite });
    const ids = suite.filter((id) => !only || only.includes(id) || only.includes(functionOfTest(id)));
    const result = runOf(Object.fromEntries(ids.map((id) => [id, id === 'f1::t1' ? FAIL : PASS])));
    for (const id of ids) result.calls.byTest.set(id, new Set([{ file: 'a', line: 1, name: id }]));
    return only ? alter(result) : result;
  }
  const tests = {
    run: (_: unknown, request: RunRequest) => run(request),
    repeatedly: (_, work) => work(run),
  };
  const limits = { runSeconds: 1, testSeconds: 1 };
  const baseline = await measureBaseline(tests, new Map(), limits, { inSlot: new Slots(jobs).join() });
  const { stable, traced, record } = baseline;
  return { launches: requests.length, found: { stable, calls: traced.calls, leftOut: record.left_out } };
}

test('shards hold every function once, and split only a file with thousands of cases', () => {
  const huge = ['a', 'b'].flatMap((name) => times(3000, (index) => `huge::${name}[${index}]`));
  const shards = planShards([...suiteOf(3, 90), ...huge, ...times(500, (index) => `long::t${index}`)]);
  expect(shards.map(({ functions }) => [functions[0], functions.length])).toEqual([
    ['f0::t0', 180],
    ['f2::t0', 90],
    ['huge::a', 1],
    ['huge::b', 1],
    ['long::t0', 500],
  ]);
  expect(planShards(suiteOf(1000, 12)).length).toBeLessThan(40);
});

test('a small suite is launched twice, and a large one once in all', async () => {
  expect((await measure(suiteOf(3, 5))).launches).toBe(2);
  expect((await measure(LARGE, { canList: false })).launches).toBe(1);
  expect((await measure(LARGE)).launches).toBe(1 + 6);
});

test('the baseline is the same with any number of jobs, and without shards', async () => {
  const { found } = await measure(LARGE, { canList: false });
  expect([found.stable.length, found.leftOut]).toMatchObject([1079, [{ test: 'f1::t1', kind: 'failing' }]]);
  for (const jobs of [1, 5]) expect((await measure(LARGE, { jobs })).found).toEqual(found);
});

test('a suite that starts only as a whole is traced so', async () => {
  const { found } = await measure(LARGE, { alter: () => runOf({}, { status: 'crashed' }) });
  expect(found).toEqual((await measure(LARGE)).found);
});

test('the tests of a file that does not load in its shard are left out, with the cause', async () => {
  const alter = (run: TestRun) =>
    run.results.has('f4::t0')
      ? runOf(
          {},
          {
            uncollected: new Map([
              ['f4', UNLOADABLE],
              ['f5', UNLOADABLE],
            ]),
          },
        )
      : run;
  const { leftOut } = (await measure(LARGE, { alter })).found;
  expect(leftOut).toHaveLength(181);
  expect(leftOut.at(-1)).toEqual({
    test: 'f5::t89',
    kind: 'failing',
    reason: 'Undefined: there is no discount',
  });
});

test('a shard that does not finish fails the suite', async () => {
  const alter = (run: TestRun): TestRun => ({ ...run, status: 'timed-out' });
  await expect(measure(LARGE, { jobs: 1, alter })).rejects.toThrow('180 of 1080 tests were run');
});
