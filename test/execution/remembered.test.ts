import { beforeEach, expect, test, vi } from 'vitest';
import { remembering } from '../../execution/remembered.js';
import type { Observed, ObserveRequest } from '../../extractors/seam/observation.js';
import { NOTHING_OBSERVED } from '../../pipeline/statement/evidence/observe.js';
import { scratchFolder, treeOf } from '../support/git-fixtures.js';
import { toyProject } from '../support/toy/project.js';

const tree = treeOf({ 'a.toy': '' });
const request = {} as ObserveRequest;

beforeEach(() => void vi.stubEnv('FEATCARVE_CACHE', scratchFolder()));

/** How often the work is done, where each extraction asks for it twice. */
async function timesObserved(observed: Observed, extractions: { force: boolean }[]): Promise<number> {
  const observe = vi.fn(async () => observed);
  for (const { force } of extractions) {
    const project = remembering({ ...toyProject(), observe }, force);
    for (const _ of [1, 2]) await project.observe?.(tree, request);
  }
  return observe.mock.calls.length;
}

test('a later extraction takes what an earlier one observed', async () => {
  expect(await timesObserved(NOTHING_OBSERVED, [{ force: false }, { force: false }])).toBe(1);
});

test('--force does the work again, but not again for each repair', async () => {
  expect(await timesObserved(NOTHING_OBSERVED, [{ force: false }, { force: true }])).toBe(2);
});

test('what a time limit cut short is not remembered', async () => {
  expect(await timesObserved({ ...NOTHING_OBSERVED, isCutShort: true }, [{ force: false }])).toBe(2);
});
