import { beforeEach, expect, test, vi } from 'vitest';
import { RunMemory } from '../../execution/remembered.js';
import type { Observed, ObserveRequest } from '../../extractors/seam/observation.js';
import type { TestRun } from '../../extractors/seam/test-run.js';
import { measureBaseline } from '../../pipeline/baseline/baseline.js';
import { NOTHING_OBSERVED } from '../../pipeline/statement/evidence/observe.js';
import { scratchFolder, treeOf } from '../support/git-fixtures.js';
import { HANG, PASS, runOf, SKIP, timedOut } from '../support/test-run.js';
import { toyProject } from '../support/toy/project.js';

const tree = treeOf({ 'a.toy': '' });
const passing = runOf({ a: PASS });
const hanging = runOf({ a: HANG });
const killed = runOf({}, { wasKilled: true });
const givenUp = runOf({ a: { ...SKIP, problem: { type: 'GivenUp', message: '' } } });
const cutShort: Observed = { ...NOTHING_OBSERVED, isCutShort: true };

beforeEach(() => void vi.stubEnv('FEATCARVE_CACHE', scratchFolder()));

/** An extraction that asks for one result twice, under other limits. */
async function extract(result: TestRun | Observed, { force = false, timeout = 60, isBusy = false } = {}) {
  const work = vi.fn(async () => result as TestRun & Observed);
  const memory = new RunMemory({ force, timeout }, () => isBusy);
  const tests = { run: work, repeatedly: (_, series) => series(work) };
  const project = memory.remembering({ ...toyProject(), tests, observe: work });
  for (const testSeconds of [5, 6]) {
    const request = { limits: { runSeconds: timeout, testSeconds } } as ObserveRequest;
    await ('status' in result ? project.tests.run(tree, request) : project.observe?.(tree, request));
  }
  return { done: work.mock.calls.length, isInDoubt: memory.isInDoubt };
}

test.for([passing, NOTHING_OBSERVED])(
  'a result is kept, until --force or another --timeout',
  async (result) => {
    expect(await extract(result, { isBusy: true })).toEqual({ done: 1, isInDoubt: false });
    expect((await extract(result)).done).toBe(0);
    expect((await extract(result, { force: true })).done).toBe(1);
    expect((await extract(result, { timeout: 90 })).done).toBe(1);
  },
);

test.for([hanging, killed, cutShort])(
  'what was stopped is not kept, and on a busy machine is in doubt',
  async (result) => {
    expect(await extract(result)).toEqual({ done: 2, isInDoubt: false });
    expect(await extract(result, { isBusy: true })).toEqual({ done: 2, isInDoubt: true });
  },
);

test('a run that did not finish is in doubt on any machine', async () => {
  expect(await extract(timedOut())).toEqual({ done: 2, isInDoubt: true });
});

test('tests that were given up for failing slowly are kept only from a quiet machine', async () => {
  expect(await extract(givenUp, { isBusy: true })).toEqual({ done: 2, isInDoubt: true });
  expect(await extract(givenUp)).toEqual({ done: 1, isInDoubt: false });
});

test('a time-out leaves its doubt where the caller throws over it, as for a level-2 suite', async () => {
  const memory = new RunMemory({ force: false }, () => false);
  const { tests } = memory.remembering(toyProject(timedOut));
  await expect(measureBaseline(tests, tree, { runSeconds: 60, testSeconds: 5 })).rejects.toThrow(
    'did not finish',
  );
  expect(memory.isInDoubt).toBe(true);
});
