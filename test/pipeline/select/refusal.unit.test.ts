import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';
import type { Refusal, RefusalReason } from '../../../pipeline/select/refusal.js';
import { verifyStandalone } from '../../../pipeline/standalone/verify.js';
import { passOver } from '../../../pipeline/verify/waves.js';
import type { Files } from '../../support/git-fixtures.js';
import { timedOut } from '../../support/test-run.js';
import { historyOf } from '../../support/toy/history.js';
import {
  analyseToy,
  candidateOf,
  selectToy,
  type ToyOptions,
  verifyDiscount,
} from '../../support/toy/pipeline.js';
import { runToyTests } from '../../support/toy/runner.js';
import {
  DISCOUNT_BODY,
  exported,
  filler,
  helper,
  onLoad,
  ROUND_DOWN,
  shop,
  tests,
} from '../../support/toy/shop.js';

interface Example {
  /** What is wrong with `discount`. */
  when: string;
  detail: string;
  refuse(): Promise<Refusal | { status: 'verified' } | undefined>;
}

async function bySelection(files: Files, options?: ToyOptions): Promise<Refusal | undefined> {
  const { refused } = await selectToy(files, options);
  return refused.find(({ candidate }) => candidate.lead.name === 'discount')?.refusal;
}

async function byGates(files: Files, options?: ToyOptions): ReturnType<Example['refuse']> {
  return (await verifyDiscount(files, options)).outcome;
}

async function besides(taken: string): Promise<Refusal | undefined> {
  const analysis = await analyseToy(shop);
  return passOver([candidateOf(analysis, 'src/discount.toy::discount')], [candidateOf(analysis, taken)])[0]
    ?.refusal;
}

const withSource = (source: string): Files => ({ ...shop, 'src/discount.toy': source });
const withTests = (...body: string[]): Files => ({
  ...shop,
  'src/discount.test.toy': tests(3, 'discountApplies', ...body),
});
const LONG_TEXT = 'word '.repeat(130).trim();

/** `npm run typecheck` fails until a new reason has its example here. */
const EXAMPLES: Record<RefusalReason, Example> = {
  'too-small': {
    when: 'it has fewer lines than --min-lines',
    detail: '12 lines, and --min-lines is 13',
    refuse: () => bySelection(shop, { minLines: 13 }),
  },
  'too-large': {
    when: 'it has more than 5000 lines',
    detail: '5001 lines, and the limit is 5000',
    refuse: () =>
      bySelection(withSource(exported('discount', ...filler('discount', 4998), 'say "ten percent off"'))),
  },
  'too-few-tests': {
    when: 'fewer tests reach it than --min-tests',
    detail: '3 test functions reach it, and --min-tests is 4',
    refuse: () => bySelection(shop, { minTests: 4 }),
  },
  'too-central': {
    when: 'it is a step of another feature, with few tests of its own',
    detail: 'most of the 11 tests that reach it are about something else, and 2 call it themselves',
    refuse: () =>
      bySelection({
        ...shop,
        'src/discount.test.toy': tests(2, 'discountApplies', 'call discount'),
        'src/checkout.toy': exported('checkout', 'call discount'),
        'src/checkout.test.toy': tests(9, 'checkoutWorks', 'call checkout'),
      }),
  },
  'too-old': {
    when: 'it was written before --since',
    detail: 'half of its lines were written by 2010-01-01, and --since is 2025-01-01',
    refuse: () => bySelection(shop, { history: historyOf(shop, {}), since: '2025-01-01' }),
  },
  'mostly-untested': {
    when: 'no test runs its largest function',
    detail: 'its tests run functions that hold 10% of its lines',
    refuse: () =>
      bySelection(
        withSource(
          exported('discount', 'if never call audit', 'say "ten percent off"') +
            helper('audit', ...filler('audit', 34)),
        ),
      ),
  },
  'whole-project': {
    when: 'the project has no other tests',
    detail: 'every test needs it, so none would guard the rest',
    refuse: () => bySelection({ ...shop, 'src/shipping.test.toy': '' }),
  },
  'needed-at-import': {
    when: 'it runs while other source is loaded',
    detail: 'importing src/index.toy runs discount',
    refuse: () =>
      bySelection({ ...shop, 'src/index.toy': onLoad('start', 'call discount', 'call shipping') }),
  },
  'entangled-tests': {
    when: "loose code uses it in a file of the suite's helpers",
    detail: 'src/support.test.toy uses it in code that cannot be taken out alone',
    refuse: () =>
      bySelection({
        ...shop,
        'src/support.test.toy': onLoad('warmUp', 'call discount') + helper('newCart'),
        'src/cart.test.toy': tests(1, 'cartIsEmpty', 'call newCart'),
      }),
  },
  overlap: {
    when: 'its whole file is a task already',
    detail: 'it shares most of its lines with discount',
    refuse: () => besides('src/discount.toy'),
  },
  'max-tasks': {
    when: 'another feature took the last place',
    detail: 'better candidates filled --max-tasks',
    refuse: () => besides('src/shipping.toy'),
  },
  'invalid-cut': {
    when: 'a file that the cut does not edit still calls it',
    detail: 'src/checkout.toy would not compile: discount is not defined',
    refuse: () =>
      byGates({
        ...withSource(shop['src/discount.toy'] + exported('tax')),
        'src/checkout.toy': exported('checkout', 'call discount'),
      }),
  },
  'not-movable': {
    when: 'its language cannot make a project of it alone',
    detail: 'its language has no level 2',
    async refuse() {
      const analysis = await analyseToy(shop);
      return verifyStandalone(analysis, candidateOf(analysis, 'src/discount.toy'));
    },
  },
  fail_to_pass: {
    when: 'its tests pass without it',
    detail: 'every hidden test passes without the feature',
    refuse: () => byGates(withTests('find discount')),
  },
  stub: {
    when: 'its tests check nothing',
    detail:
      'only 0 test functions fail both when the functions raise and when they return nothing, and --min-tests is 3',
    refuse: () => byGates(withTests('call discount')),
  },
  gold: {
    when: 'its tests do not finish on the source',
    detail: 'the tests did not finish on the source',
    refuse: () =>
      byGates(shop, {
        run: (tree, request) =>
          `${tree.get('src/discount.toy')?.bytes}` === shop['src/discount.toy']
            ? timedOut()
            : runToyTests(tree, request),
      }),
  },
  rename: {
    when: "its tests depend on a helper's name, and do not say so",
    detail:
      'too few tests are fair: src/discount.test.toy::discountApplies1 and 2 more: did not pass once the helpers were renamed (Unsaid: rounded)',
    refuse: () => byGates(withTests('find roundDown', 'expect "rounded"', 'call discount')),
  },
  literals: {
    when: 'its tests demand a text that the statement cannot give',
    detail: `too few tests are fair: the statement omits "${LONG_TEXT}", which a test demands`,
    refuse: () =>
      byGates({
        ...withTests('call discount', `expect "${LONG_TEXT}"`),
        'src/discount.toy': exported('discount', ...DISCOUNT_BODY, `say "${LONG_TEXT}"`) + ROUND_DOWN,
      }),
  },
  pass_to_pass: {
    when: 'the other tests do not finish without it',
    detail: "the workspace's tests did not finish",
    refuse: () =>
      byGates(shop, {
        run: (tree, request) => (tree.has('src/discount.test.toy') ? runToyTests(tree, request) : timedOut()),
      }),
  },
  leak: {
    when: 'a document holds its code, with a // comment added',
    detail: 'README.md has a copy of src/discount.toy::discount',
    refuse: () =>
      byGates({ ...shop, 'README.md': DISCOUNT_BODY.toSpliced(2, 0, '// the main step').join('\n') }),
  },
  black_box: {
    when: 'a comment in its body has the words with which every statement ends',
    detail: expect.stringContaining(
      '“nothing that works now is broken” is from a comment inside `discount`.',
    ),
    refuse: () =>
      byGates(
        withSource(
          exported('discount', '// nothing that works now is broken', ...DISCOUNT_BODY) + ROUND_DOWN,
        ),
      ),
  },
};

test('discount is not refused while nothing is wrong with it', async () => {
  expect(await bySelection(shop)).toBeUndefined();
  expect(await byGates(shop)).toMatchObject({ status: 'verified' });
});

for (const [reason, { when, detail, refuse }] of Object.entries(EXAMPLES)) {
  test(`${reason}: ${when}`, async () => {
    expect(await refuse()).toEqual({ status: 'refused', reason, detail });
  });
}

test('the manual explains every reason', () => {
  const manual = readFileSync(packagePath('docs', 'extraction.md'), 'utf8');
  expect(Object.keys(EXAMPLES).filter((reason) => !manual.includes(`\`${reason}\``))).toEqual([]);
});
