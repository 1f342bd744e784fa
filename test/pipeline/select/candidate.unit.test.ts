import { describe, expect, test } from 'vitest';
import type { Candidate } from '../../../pipeline/select/candidate.js';
import type { Hiding } from '../../../pipeline/select/hide.js';
import type { Files } from '../../support/git-fixtures.js';
import { analyseToy, candidateOf, namesOf } from '../../support/toy/pipeline.js';
import { DISCOUNT_TESTS, exported, helper, onLoad, ROUND_DOWN, shop, tests } from '../../support/toy/shop.js';

async function shape(changes: Files, feature = 'src/discount.toy::discount'): Promise<Candidate> {
  return candidateOf(await analyseToy({ ...shop, ...changes }), feature);
}

describe('what is removed', () => {
  test('a helper that only the feature uses, with the reason', async () => {
    const { reasons } = await shape({});
    expect([...reasons].map(([{ name }, reason]) => [name, reason])).toEqual([
      ['discount', 'it was asked for with --feature'],
      ['roundDown', 'only the feature uses it, from discount'],
    ]);
  });

  test('a helper that only the trace saw it use', async () => {
    const source =
      exported('discount', 'find roundDown', 'say "ten percent off"') + ROUND_DOWN + exported('tax');
    expect(namesOf((await shape({ 'src/discount.toy': source })).removed)).toEqual(['discount', 'roundDown']);
  });

  test('not a helper that other code uses too', async () => {
    const { removed } = await shape({ 'src/tax.toy': exported('tax', 'call roundDown') });
    expect(namesOf(removed)).toEqual(['discount']);
  });

  test('not a public function of another file', async () => {
    const { removed } = await shape({
      'src/discount.toy': exported('discount', 'call tax', 'say "ten percent off"'),
      'src/tax.toy': exported('tax'),
    });
    expect(namesOf(removed)).toEqual(['discount']);
  });

  test('loose code that only sets the feature up', async () => {
    const { removed, hiding } = await shape({ 'src/index.toy': onLoad('warmUp', 'if never call discount') });
    expect(namesOf(removed)).toContain('warmUp');
    expect(hiding.status).toBe('hidden');
  });

  test.each([
    ['src/tax/rates.toy', ['tax', 'banner']],
    ['src/tax/index.toy', ['tax']],
  ])('the loose code that is left in %s goes unless the file stands for its folder', async (file, names) => {
    const { removed } = await shape({ [file]: exported('tax') + onLoad('banner') }, `${file}::tax`);
    expect(namesOf(removed)).toEqual(names);
  });
});

test('a name that other source needs in order to load stays as a stub', async () => {
  const { stubs } = await shape({
    'src/index.toy': onLoad('menu', 'if never call discount', 'call shipping'),
  });
  expect(namesOf(stubs)).toEqual(['discount']);
});

test.each([
  ['src/tax/rates.toy', 'rates'],
  ['src/tax/index.toy', 'tax'],
])('all of %s is named %s', async (file, name) => {
  expect((await shape({ [file]: exported('reduced') + exported('standard') }, file)).name).toBe(name);
});

describe('what is hidden', () => {
  const hide = async (changes: Files): Promise<Hiding> => (await shape(changes)).hiding as Hiding;
  const hiddenTests = async (changes: Files): Promise<string[]> =>
    (await hide(changes)).tests.map(({ id }) => id);

  test('the tests that run the feature, and no other test of their file', async () => {
    const cart = tests(1, 'direct', 'find discount') + tests(1, 'unrelated', 'call shipping');
    expect(await hiddenTests({ 'src/cart.test.toy': cart })).toEqual([
      ...DISCOUNT_TESTS,
      'src/cart.test.toy::direct1',
    ]);
  });

  test('a test that names it through a helper, without running it', async () => {
    const cart = helper('prepare', 'if never call discount') + tests(1, 'indirect', 'call prepare');
    expect(await hiddenTests({ 'src/cart.test.toy': cart })).toContain('src/cart.test.toy::indirect1');
  });

  test('every test of a file whose loose code names it', async () => {
    const cart = onLoad('warmUp', 'call discount') + tests(1, 'unrelated', 'call shipping');
    expect(await hiddenTests({ 'src/cart.test.toy': cart })).toContain('src/cart.test.toy::unrelated1');
  });

  test('a helper that only hidden tests use, and not one that a visible test shares', async () => {
    const { definitions } = await hide({
      'src/cart.test.toy':
        helper('own') +
        helper('shared') +
        tests(1, 'hidden', 'call own', 'call shared', 'call discount') +
        tests(1, 'visible', 'call shared'),
    });
    expect(namesOf(definitions)).toContain('own');
    expect(namesOf(definitions)).not.toContain('shared');
  });
});
