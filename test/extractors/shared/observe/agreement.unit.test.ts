import { expect, test } from 'vitest';
import { agreed, agreedText, withoutLocal } from '../../../../extractors/shared/observe/agreement.js';

test.for([
  ['no order 17 here', 'no order 17 here', 'no order 17 here'],
  ['no order 9f1-c2 here', 'no order 00a-77 here', 'no order … here'],
  ['{"token": "a.b=", "n": 1}', '{"token": "cd", "n": 1}', '{"token": "…", "n": 1}'],
  ['tried a, b', 'tried c', 'tried …'],
])('two runs that give %j and %j agree on %j', ([first = '', second = '', agreed]) => {
  expect(agreedText(first, second)).toBe(agreed);
});

test('addresses, temporary paths and days near today are blanked, and other days stay', () => {
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  expect(withoutLocal(`<Cart at 0x7f00aa11bb22> in /tmp/x/y at ${tomorrow} since 1999-12-31`)).toBe(
    '<Cart at …> in … at … since 1999-12-31',
  );
});

test("today is blanked in a date's arguments too", () => {
  const now = new Date();
  const today = `${now.getFullYear()}, ${now.getMonth() + 1}, ${now.getDate()}`;
  expect(withoutLocal(`datetime(${today}, 13, 0), date(1999, 12, 31)`)).toBe(
    'datetime(…), date(1999, 12, 31)',
  );
});

test.for([
  ["'file:///tmp/tmpab12/pkg' saved", "'file:///tmp/tmp_b1_/pkg' saved", "'file://…' saved"],
  ['token a-b_c is new', 'token -ab__ is new', 'token … is new'],
])('the gap in %s does not depend on which marks chance put there', ([first, second, text]) => {
  expect(agreed(first, second)).toBe(text);
});

test('a day near today is a gap as HTTP writes it too', () => {
  const old = new Date(0).toUTCString();
  expect(withoutLocal(`Expires: ${new Date().toUTCString()}, or ${old}`)).toBe(`Expires: …, or ${old}`);
});

test("the interpreter's build is a gap", () => {
  expect(withoutLocal("'3.12.1 (main, May  9 2026, 07:36:11) [GCC 12.2.0]'")).toBe("'…'");
});
