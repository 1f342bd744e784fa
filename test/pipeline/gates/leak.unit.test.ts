import { describe, expect, test } from 'vitest';
import { judgeLeak, type Reachable } from '../../../pipeline/gates/leak.js';
import { type Files, treeOf } from '../../support/git-fixtures.js';
import { toyCodebase } from '../../support/toy/codebase.js';
import { exported, helper, tests } from '../../support/toy/shop.js';

const BODY = [
  'let rate = offers.lookUp(customer.group)',
  'let saving = multiply(cart.subtotal, rate)',
  'let capped = smaller(saving, offers.ceiling)',
  'cart.lines.append(describeSaving(capped))',
  'say "ten percent off for regular customers"',
];
const SHORT_BODY = ['let a = 1', 'let b = 2', 'let c = 3', 'let d = 4'];
const TEST = tests(1, 'discountApplies', 'call discount', 'expect "ten percent off"');
const DISCOUNT = 'src/discount.toy::discount';

const hidden = {
  codebase: toyCodebase(
    treeOf({
      'src/discount.toy': exported('discount', ...BODY) + helper('short', ...SHORT_BODY),
      'src/discount.test.toy': TEST,
    }),
  ),
  functions: [DISCOUNT, 'src/discount.toy::short'],
  tests: ['src/discount.test.toy::discountApplies1'],
};

function judge(workspace: Files, rest: Partial<Reachable> = {}): ReturnType<typeof judgeLeak> {
  return judgeLeak(hidden, { workspace: treeOf(workspace), specs: {}, installedCopies: new Map(), ...rest });
}

describe('fails', () => {
  test.each([
    ['as it is', BODY],
    ['indented, with blank lines', BODY.map((line) => `\t${line}\n`)],
    ['with a // comment among its lines', BODY.toSpliced(2, 0, '  // Nobody saves more than this.')],
  ])('on a copy of a body, %s', (_, lines) => {
    expect(judge({ 'docs/design.md': `How it works:\n${lines.join('\n')}` }).gate).toEqual({
      status: 'failed',
      summary: `docs/design.md has a copy of ${DISCOUNT}`,
      copies: [{ name: DISCOUNT, path: 'docs/design.md' }],
    });
  });

  test('on a copy in a statement', () => {
    expect(judge({}, { specs: { full: BODY.join('\n') } }).gate).toMatchObject({
      status: 'failed',
      copies: [{ path: 'specs/full.md' }],
    });
  });

  test('on a copy of a hidden test', () => {
    expect(judge({ 'old.txt': TEST }).gate).toMatchObject({
      status: 'failed',
      copies: [{ name: hidden.tests[0], path: 'old.txt' }],
    });
  });
});

describe('passes with a flag', () => {
  test.each([
    ['other variable names', BODY.map((line) => line.replace(/\b(rate|saving|capped)\b/g, 'my_$1'))],
    ['a // comment at the end of each line', BODY.map((line) => `${line} // as before`)],
    ['a # line, which is no comment in this language', BODY.toSpliced(2, 0, '# Nobody saves more.')],
  ])('on a copy with %s', (_, lines) => {
    expect(judge({ 'old.txt': lines.join('\n') })).toMatchObject({
      gate: { status: 'passed', near_copies: [{ name: DISCOUNT, path: 'old.txt' }] },
      flags: ['near-copy'],
    });
  });

  test("on an archive that names the feature's file", () => {
    expect(judge({ 'shop.zip': 'PK\0\0src/discount.toy\0' })).toMatchObject({
      gate: { status: 'passed', near_copies: [{ name: 'src/discount.toy', path: 'shop.zip' }] },
      flags: ['near-copy'],
    });
  });

  test('on a copy in an installed package', () => {
    expect(judge({}, { installedCopies: new Map([[DISCOUNT, 'vendor/shop.toy']]) })).toMatchObject({
      gate: { status: 'passed', environment_copies: [{ name: DISCOUNT, path: 'vendor/shop.toy' }] },
      flags: ['env-copy'],
    });
  });
});

test.each([
  ['a part of a body', BODY.slice(0, 3).join('\n')],
  ['a body of fewer than five lines', SHORT_BODY.join('\n')],
  ["another test that takes a hidden test's steps", TEST.replace('discountApplies', 'other')],
])('passes without a flag on %s', (_, text) => {
  expect(judge({ 'notes.txt': text })).toMatchObject({
    gate: { status: 'passed', bodies: 1, tests: 1 },
    flags: [],
  });
});
