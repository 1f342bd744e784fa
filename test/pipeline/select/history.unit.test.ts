import { describe, expect, test } from 'vitest';
import { pickDistinct } from '../../../pipeline/select/overlap.js';
import type { Files } from '../../support/git-fixtures.js';
import { historyOf } from '../../support/toy/history.js';
import { namesOf, selectToy, type ToyOptions } from '../../support/toy/pipeline.js';
import { exported, feature, filler, helper, shop, tests } from '../../support/toy/shop.js';

async function removals(files: Files, options: ToyOptions): Promise<string[][]> {
  const { ranked } = await selectToy(files, options);
  return pickDistinct(ranked, [], 99).map(({ outermost }) => namesOf(outermost));
}

describe('--since', () => {
  const since = '2025-01-01';

  test('takes what was written on or after the day, and says why not the rest', async () => {
    const history = historyOf(shop, { [since]: ['src/discount.toy'], '2024-12-31': ['src/shipping.toy'] });
    const { ranked, refused } = await selectToy(shop, { history, since });

    expect(namesOf(ranked)).toEqual(['discount']);
    expect(refused).toMatchObject([{ candidate: { name: 'shipping' }, refusal: { reason: 'too-old' } }]);
  });

  test('leaves an old helper in the workspace', async () => {
    const history = historyOf(shop, { '2025-06-01': ['src/discount.toy:1-9'] });

    expect(await removals(shop, { history })).toContainEqual(['discount', 'roundDown']);
    expect(await removals(shop, { history, since })).toEqual([['discount']]);
  });

  test('does not take an old feature for a few new lines', async () => {
    const history = historyOf(shop, { '2025-06-01': ['src/shipping.toy:1-5'] });
    expect(await removals(shop, { history, since })).toEqual([]);
  });

  test('applies to --feature too', async () => {
    const options = { history: historyOf(shop, {}), since, feature: 'src/discount.toy' };
    expect((await selectToy(shop, options)).refused).toMatchObject([{ refusal: { reason: 'too-old' } }]);
  });
});

describe('what arrived in one commit', () => {
  const files = {
    ...feature('ledger', 200),
    ...feature('voucher', 4),
    'src/redeem.toy': exported('redeem', 'call voucher', 'say "redeemed"'),
    'src/redeem.test.toy': tests(3, 'redeemWorks', 'call redeem', 'expect "redeemed"'),
    ...feature('banner', 4),
  };
  const arrived = ['src/voucher.toy', 'src/redeem.toy', 'src/banner.toy'];

  test('is one feature where its parts use one another', async () => {
    const history = historyOf(files, { '2020-01-01': arrived });

    expect(await removals(files, {})).toEqual([['ledger']]);
    expect(await removals(files, { history })).toEqual([['ledger'], ['redeem', 'voucher']]);
  });

  test('is not, if the commit wrote much of the project', async () => {
    const history = historyOf(files, { '2020-01-01': [...arrived, 'src/ledger.toy:1-100'] });
    expect(await removals(files, { history })).toEqual([['ledger']]);
  });
});

describe('two functions that share a private helper', () => {
  const sharing = (first: string, second: string): Files => ({
    ...feature('ledger', 200),
    'src/text_helpers.toy': [
      ...[first, second].map((name) => exported(name, 'call clean', ...filler(name, 6), `say "${name}"`)),
      helper('clean'),
    ].join('\n\n\n\n'),
    'src/text.test.toy': [first, second]
      .map((name) => tests(3, `${name}Works`, `call ${name}`, `expect "${name}"`))
      .join(''),
  });

  test('are two features', async () => {
    expect((await removals(sharing('slug', 'plural'), {})).sort()).toEqual([
      ['ledger'],
      ['plural'],
      ['slug'],
    ]);
  });

  test('are one if their names share a word', async () => {
    expect(await removals(sharing('slugOfTitle', 'slugOfPath'), {})).toContainEqual([
      'slugOfTitle',
      'slugOfPath',
      'clean',
    ]);
  });

  test('are one if they arrived together', async () => {
    const files = sharing('slug', 'plural');
    const history = historyOf(files, { '2020-01-01': ['src/text_helpers.toy'] });
    expect(await removals(files, { history })).toContainEqual(['slug', 'plural', 'clean']);
  });
});
