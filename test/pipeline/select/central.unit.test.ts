import { expect, test } from 'vitest';
import { pickDistinct } from '../../../pipeline/select/overlap.js';
import type { Files } from '../../support/git-fixtures.js';
import { namesOf, selectToy } from '../../support/toy/pipeline.js';
import { exported, feature, filler, helper, shop, tests } from '../../support/toy/shop.js';

const checkout = (...steps: string[]): Files => ({
  'src/checkout.toy': exported('checkout', ...steps.map((step) => `call ${step}`), ...filler('checkout', 60)),
  'src/checkout.test.toy': tests(20, 'checkoutWorks', 'call checkout'),
});

async function picked(files: Files): Promise<Record<string, string[]>> {
  const candidates = pickDistinct((await selectToy(files)).ranked, [], 99);
  return Object.fromEntries(candidates.map(({ name, outermost }) => [name, namesOf(outermost)]));
}

test('a feature that most tests pass through is taken with all of them, and last only in a sample', async () => {
  const files = { ...shop, ...checkout('discount') };
  const { ranked } = await selectToy(files, { maxTasks: 3 });

  expect(namesOf(ranked)).toEqual(['checkout', 'shipping', 'discount']);
  expect(ranked.at(-1)?.reaching).toHaveLength(23);
  expect(namesOf((await selectToy(files)).ranked)).toEqual(['checkout', 'discount', 'shipping']);
});

test("a fixture among the source is no feature, even with the project's code that only it names", async () => {
  const files = {
    ...shop,
    'src/testutils.toy': exported('expectRefusal', 'call refusal', ...filler('expectRefusal', 40)),
    'src/testutils.test.toy': tests(3, 'expectRefusalWorks', 'call expectRefusal'),
    'src/refusal.toy': `pub fn refusal {\n  call explain\n}\n${helper('explain', 'say "no"')}`,
  };
  expect(await picked(files)).not.toHaveProperty('expectRefusal');
});

test('a large module needs no tests of its own', async () => {
  const files = {
    ...shop,
    ...checkout('price'),
    'src/pricing.toy': exported('price', ...filler('price', 300)),
  };
  expect(await picked(files)).toMatchObject({ pricing: ['price'] });
});

test('a small step with no tests of its own is not a feature', async () => {
  const files = {
    ...shop,
    ...checkout('price'),
    'src/pricing.toy': exported('price', ...filler('price', 200)),
  };
  expect(Object.values(await picked(files))).not.toContainEqual(['price']);
});

test('nor is a small helper that the project does not offer, although it has tests', async () => {
  const files = {
    ...shop,
    ...checkout('merge'),
    'src/merging.toy': `pub fn merge {\n${filler('merge', 40).join('\n')}\n}\n`,
    'src/merging.test.toy': tests(3, 'mergeWorks', 'call merge'),
  };
  expect(await picked(files)).not.toHaveProperty('merge');
  expect(await picked({ ...files, 'README.md': 'Call `merge` to join two carts.' })).toHaveProperty('merge');
});

test('a namesake does not join a central feature just because the same tests run it', async () => {
  const files = {
    ...shop,
    ...checkout('discount', 'discountBanner'),
    'src/page.toy': exported('discountBanner'),
  };
  expect(await picked(files)).toMatchObject({ discount: ['discount', 'roundDown'] });
});

test('a subsystem takes the layer that only it uses, which is a task by itself too', async () => {
  const layer = (name: string, lines: number, ...body: string[]): string =>
    `pub fn ${name} {\n${[...body, ...filler(name, lines)].map((line) => `  ${line}\n`).join('')}}\n`;
  const files = {
    ...feature('shipping'),
    ...checkout('parse'),
    'src/parser.toy': layer('parse', 500, 'call scan'),
    'src/lexer.toy': layer('scan', 200, 'call peek') + layer('peek', 100),
    'src/lexer.test.toy': tests(3, 'scanWorks', 'call scan'),
  };
  expect(await picked(files)).toMatchObject({ parser: ['scan', 'peek', 'parse'], lexer: ['scan', 'peek'] });
});

test('a large module of unrelated helpers is no feature', async () => {
  const names = ['slug', 'plural', 'ordinal'];
  const files = {
    ...shop,
    'src/utils.toy':
      names.map((name) => exported(name, 'call clean', ...filler(name, 120))).join('') + exported('clean'),
    'src/utils.test.toy': names.map((name) => tests(3, `${name}Works`, `call ${name}`)).join(''),
  };
  const sizes = Object.values(await picked(files)).map((removed) =>
    names.filter((name) => removed.includes(name)),
  );
  expect(sizes.filter(({ length }) => length > 0).sort()).toEqual([['ordinal'], ['plural'], ['slug']]);
});
