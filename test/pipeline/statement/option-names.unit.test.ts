import { expect, test } from 'vitest';
import { optionsOf } from '../../../pipeline/statement/evidence/option-names.js';
import { applicationOf } from '../entry-points/application.js';

test.for<[string, string[]]>([
  ['item: int, count=2', ['count']],
  ["items: dict[str, int], *, mark: str = ', ', key=lambda each: (each, 1)", ['mark', 'key']],
  ["item: Annotated[int, Field(gt=0)], till: Literal['a=b'], **more", []],
])('the options of `def sell(%s)`', ([parameters, options]) => {
  const source = `@route('/', strict=True)\ndef sell(${parameters}):\n    return 1\n`;
  const { codebase, candidate } = applicationOf({ 'shop/till.py': source }, { test_sell: ['sell'] });
  expect(optionsOf(codebase, candidate(['sell']).lead)).toEqual(options);
});
