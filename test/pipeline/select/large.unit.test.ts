import { expect, test } from 'vitest';
import { pickDistinct } from '../../../pipeline/select/overlap.js';
import type { Files } from '../../support/git-fixtures.js';
import { namesOf, selectToy } from '../../support/toy/pipeline.js';
import { exported, feature, filler, tests } from '../../support/toy/shop.js';

const FORMATS = ['csv', 'html', 'latex'];

const rest = feature('shipping');

function plugIns(lines: number): Files {
  return {
    ...rest,
    ...Object.assign({}, ...FORMATS.map((format) => feature(format, lines, 'src/formats'))),
    'src/save.toy': exported('save', ...FORMATS.map((format) => `call ${format}`)),
  };
}

test('a folder of plug-ins is one large feature, which comes first and does not repeat its parts', async () => {
  const { ranked } = await selectToy(plugIns(200));
  expect(ranked[0]).toMatchObject({ name: 'formats', anchor: { kind: 'large' }, lineCount: 600 });
  expect(namesOf(pickDistinct(ranked, [], 4)).sort()).toEqual(['csv', 'formats', 'html', 'latex']);
});

test('with --max-tasks it comes last', async () => {
  expect(namesOf((await selectToy(plugIns(200), { maxTasks: 2 })).ranked).at(-1)).toBe('formats');
});

test('fewer than 300 lines make no large feature', async () => {
  expect(namesOf((await selectToy(plugIns(99))).ranked)).not.toContain('formats');
});

test('a large feature takes the code that only it uses, with its tests, but not what the guides teach', async () => {
  const helpers = ['padded', 'trimmed'];
  const { ranked } = await selectToy({
    ...rest,
    ...feature('sheet'),
    'README.md': 'Call `trimmed` to tidy a total.\n',
    'src/sheet.toy': exported(
      'sheet',
      'call padded',
      'call trimmed',
      ...filler('sheet', 600),
      'say "sheet is done"',
    ),
    'src/text.toy': helpers.map((name) => `pub fn ${name} {\n}\n`).join(''),
    'src/text.test.toy': helpers.map((name) => tests(1, name, `call ${name}`)).join(''),
  });
  const [large] = ranked;
  expect(namesOf(large?.removed ?? [])).toEqual(['sheet', 'padded']);
  expect(large?.reaching.map(({ id }) => id).filter((id) => id.startsWith('src/text'))).toEqual([
    'src/text.test.toy::padded1',
  ]);
});
