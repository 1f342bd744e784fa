import { expect, test } from 'vitest';
import { commonDefinitions, toExample } from '../../../../extractors/python/study/sessions.js';

const step = (kind: string, code: string, lines: string[] = []) => ({ kind, code, lines, output: '' });

test("an error of other code is shown only where the feature's own has none", () => {
  const [made, other] = [step('run', 'till = Till()', ['a:1']), step('raise', 'till.open()')];
  expect(toExample([made, other], new Set()).transcript).toContain('till.open()');
  const own = step('raise', 'till.sell()', ['a:2']);
  expect(toExample([made, other, own], new Set()).transcript).not.toContain('till.open()');
});

test('steps that most tests take before they come to the feature are shared, and each only once', () => {
  const steps = [
    ...['shelf = Shelf()', 'shelf.fill()', 'shelf.fill()'].map((code) => step('run', code)),
    { ...step('show', 'count(shelf)', ['a:1']), output: '2' },
  ];
  const sharedBy = (tests: string) =>
    toExample(steps, commonDefinitions([...tests].map((test) => ({ test, steps })))).setUp;
  expect(sharedBy('abcd')).toEqual(['shelf = Shelf()', 'shelf.fill()']);
  expect(sharedBy('ab')).toEqual(['shelf = Shelf()']);
});
