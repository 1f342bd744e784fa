import { expect, test } from 'vitest';
import { toExample } from '../../../../extractors/python/study/sessions.js';

const step = (kind: string, code: string, lines: string[] = []) => ({ kind, code, lines, output: '' });

test("an error of other code is shown only where the feature's own has none", () => {
  const [made, other] = [step('run', 'till = Till()', ['a:1']), step('raise', 'till.open()')];
  expect(toExample([made, other], new Set()).transcript).toContain('till.open()');
  const own = step('raise', 'till.sell()', ['a:2']);
  expect(toExample([made, other, own], new Set()).transcript).not.toContain('till.open()');
});
