import { expect, test } from 'vitest';
import { rewriter } from '../../../extractors/python/rewrite/rewriter.js';
import type { Analysis } from '../../../pipeline/analyse/analysis.js';
import { chooseNames } from '../../../pipeline/variants/disguise/interface-names.js';
import type { Verified } from '../../../pipeline/verify/run-gates.js';
import { treeOf } from '../../support/git-fixtures.js';
import { applicationOf } from '../entry-points/application.js';

/** The new names of `feature`, where `rest` stays in the same module. */
function renamed(feature: string, rest = ''): string[] {
  const files = { 'shop/till.py': rest + feature };
  const { graph, subjects } = applicationOf(files);
  const firstLine = rest.split('\n').length;
  const removed = new Set(
    graph.files.get('shop/till.py')?.filter(({ lines }) => (lines[0]?.[0] ?? 0) >= firstLine),
  );
  const source = treeOf(files);
  const analysis = { graph, subjects, source, notes: { mentionsOf: () => [] } } as unknown as Analysis;
  const task = { candidate: { removed, headline: removed }, required: removed } as unknown as Verified;
  const namer = { rewriter, taken: rewriter.namesIn(source), seed: 0 };
  return chooseNames(analysis, task, namer, 'cedar').map(({ to }) => to);
}

const VALIDATOR = 'class Validator: ...\n';

test.each([
  ['a loose verb gets a synonym', 'def find_rows(): ...\n', '', ['locate_rows']],
  ['a verb that a neighbour keeps stays', 'def find_rows(): ...\n', 'def find_cells(): ...\n', []],
  ['a noun stays', 'def price_list(): ...\n', '', []],
  ['a word is spelt out', 'def till_args(): ...\n', '', ['till_arguments']],
  ['unless a name that stays has it too', 'def till_args(): ...\n', 'def more_args(): ...\n', []],
  ['a function of one word says what it takes', 'def settle(debts): ...\n', '', ['settle_debts']],
  ['a class says what it is', 'class Range(Validator): ...\n', VALIDATOR, ['RangeValidator']],
  ['a lone class says whose it is', 'class Basket(): ...\n', '', ['CedarBasket']],
  [
    'classes change together or not at all',
    'class Range(Validator): ...\nclass Size(Validator): ...\n',
    `${VALIDATOR}old = lib.SizeValidator\n`,
    [],
  ],
])('%s', (_, feature, rest, names) => {
  expect(renamed(feature, rest)).toEqual(names);
});
