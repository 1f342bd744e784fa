import { expect, test } from 'vitest';
import { ownSetUpFinder } from '../../../pipeline/statement/evidence/own-set-up.js';

const SHELF = 'shelf = Shelf()';
const FILLED = [SHELF, "shelf.add('tea')"];
const FILE = "path = tmp_path / 'stock'";
const TOUCHED = [FILE, 'path.touch()'];

test.for<[string, string[][], string[][]]>([
  ['what several need is shared', [FILLED, FILLED], [[], []]],
  [
    'what one needs is its own',
    [[SHELF], [SHELF], [SHELF, 'till = Till(shelf)']],
    [[], [], ['till = Till(shelf)']],
  ],
  ['an example makes anew what the shared set-up has changed', [FILLED, FILLED, [SHELF]], [[], [], [SHELF]]],
  [
    'a change to a file is not shared if as many examples lack it',
    [TOUCHED, TOUCHED, [FILE], [FILE]],
    [['path.touch()'], ['path.touch()'], [], []],
  ],
  [
    'the commonest of two definitions is shared, and what builds on the other is not',
    [FILLED, FILLED, FILLED, ['shelf = Shelf(9)', FILLED[1]], ['shelf = Shelf(9)', FILLED[1]]],
    [[], [], [], ['shelf = Shelf(9)', FILLED[1]], ['shelf = Shelf(9)', FILLED[1]]],
  ],
  [
    'a class never hides one that other examples import',
    [['from shop import Item'], ['class Item: ...'], ['class Item: ...']],
    [[], ['class Item: ...'], ['class Item: ...']],
  ],
  [
    'what builds on an import that is not shared is not shared either',
    [...Array(2).fill(['from a import forms', 'form = forms.Form()']), ['from b import forms']],
    [...Array(2).fill(['from a import forms', 'form = forms.Form()']), ['from b import forms']],
  ],
  [
    'two handlers of one route are not both shared',
    ['a', 'a', 'a', 'b', 'b'].map((name) => [`@app.get('/')\ndef ${name}(): ...`]),
    [[], [], [], ...Array(2).fill(["@app.get('/')\ndef b(): ..."])],
  ],
])('%s', ([, setUps, own]) => {
  const examples = setUps.map((setUp) => ({ setUp, fixtures: ['tmp_path'], lines: ['shop.py:1'] }));
  expect(examples.map(ownSetUpFinder(examples))).toEqual(own.map((each) => ({ own: each, lacked: [] })));
});

test('an example that lacks a shared change to a file says so, unless it has nothing to do with files', () => {
  const examples = [
    ...[TOUCHED, TOUCHED, [FILE]].map((setUp) => ({ setUp, fixtures: ['tmp_path'], lines: ['shop.py:1'] })),
    { setUp: [], lines: [] },
  ];
  expect(examples.map(ownSetUpFinder(examples)).slice(1)).toEqual([
    { own: [], lacked: [] },
    { own: [], lacked: ['path.touch()'] },
    { own: [], lacked: [] },
  ]);
});

test.for([
  "(tmp_path / 'stock').write_text('tea')",
  'Shelf.is_strict = True',
  "monkeypatch.setenv('STOCK', 'none')",
  "clock = patch('time.time').start()",
  "with open('stock', 'w') as file:\n    file.write('tea')",
])('an example of the same code that lacks `%s` says so', (effect) => {
  const examples = [[effect], [effect], []].map((setUp) => ({
    setUp,
    fixtures: ['tmp_path'],
    lines: ['shop.py:1'],
  }));
  expect(examples.map(ownSetUpFinder(examples)).map(({ lacked }) => lacked)).toEqual([[], [], [effect]]);
});
