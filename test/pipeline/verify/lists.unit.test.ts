import { describe, expect, test } from 'vitest';
import type { TestRun } from '../../../extractors/seam/test-run.js';
import { sortHidden } from '../../../pipeline/verify/lists.js';
import { FAIL, PASS, runOf, SKIP, UNLOADABLE } from '../../support/test-run.js';
import { analyseToy, candidateOf } from '../../support/toy/pipeline.js';
import { shop, tests } from '../../support/toy/shop.js';

describe('sorting hidden tests by a run without the feature', async () => {
  const FILE = 'src/cart.test.toy';
  const [RUNS, NAMES, BYSTANDER] = [`${FILE}::runs1`, `${FILE}::names1`, `${FILE}::bystander1`];
  const analysis = await analyseToy({
    ...shop,
    [FILE]:
      tests(1, 'runs', 'call discount') + tests(1, 'names', 'if never call discount') + tests(1, 'bystander'),
  });
  const sort = (hidden: string[], run: TestRun) =>
    sortHidden(analysis.graph, candidateOf(analysis, 'src/discount.toy'), hidden, run);

  test('a test that passes or fails on its own is listed so, whatever it ran', () => {
    expect(sort([RUNS, BYSTANDER], runOf({ [RUNS]: PASS, [BYSTANDER]: FAIL }))).toEqual({
      failToPass: [BYSTANDER],
      hiddenPassToPass: [RUNS],
      excluded: [],
    });
  });

  test.each([
    ['their file does not load', runOf({}, { uncollected: new Map([[FILE, UNLOADABLE]]) })],
    ['the runner does not start', runOf({}, { status: 'crashed' })],
    ['they are skipped', runOf({ [RUNS]: SKIP, [NAMES]: SKIP, [BYSTANDER]: SKIP })],
  ])('where %s, only those that run or name the feature count as failing', (_, run) => {
    expect(sort([RUNS, NAMES, BYSTANDER], run)).toEqual({
      failToPass: [RUNS, NAMES],
      hiddenPassToPass: [],
      excluded: [{ test: BYSTANDER, reason: 'it does not reach the feature, and fails only with its file' }],
    });
  });

  test('a test that a finished run does not report is excluded', () => {
    expect(sort([RUNS], runOf({})).excluded).toEqual([
      { test: RUNS, reason: 'it has another id, or none, without the feature' },
    ]);
  });
});
