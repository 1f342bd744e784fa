import { describe, expect, test } from 'vitest';
import { rename } from '../../../../extractors/python/edit/cut.js';
import { readShape } from '../../../../extractors/python/grading/shape.js';
import { readMutations } from '../../../../extractors/python/mutate/mutations.js';
import { textFile } from '../../../../tree/tree.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { cutFiles, projectOf } from '../edit/project.js';

const AFTER = 'def after():\n    return "😀"\n';

function summaryOf(files: Record<string, string>) {
  const project = projectOf(treeOf(files));
  const definitions = [...project.symbols.values()].map(({ definition }) => definition);
  return {
    unread: [...project.namespaces.values()].flatMap(({ module }) => module.unread),
    fixed: definitions.filter(({ removable }) => !removable).map(({ name }) => name),
    used: project.edges.map(({ to }) => to),
  };
}

describe.each(['\n', '\r\n'])('with lines that end in %j', (newline) => {
  const lines = (text: string): string => text.replaceAll('\n', newline);

  test.each([
    'def new[T = Thing](x: T): ...',
    'async def new[\n    T: int = Thing,  # "why\n    *Ts = *tuple[int, ...],\n    **P = [int],\n](x=1): ...',
    'class new[K, V = Thing](dict[K, V]):\n    def get[D = None](self): ...',
    'type new[T = Thing] = list[T]',
    'def new(*args: *tuple[Thing, ...]): ...',
    'def new(x):\n    return t"{Thing!r:>{x}} é", rt\'{x}\\d\'',
    'def new():\n    try:\n        pass\n    except KeyError, Thing:\n        pass',
    'def new():\n    try:\n        pass\n    except* KeyError, Thing:\n        pass',
    'def new(rows):\n    return [*Thing(row) for row in rows], {**row for row in rows}, sum(*r for r in rows)',
    'def new():\n    x = (Thing.\nreal)\n    return x',
    'def new[T = int]():\n    return f"{Thing["#"]:#x} {{\'}}", """\n(""", r"\\""',
  ])('new syntax is read whole, and cut to the byte: %j', (code) => {
    const text = lines(`from lib import Thing\n\n\n${code}\n\n\n${AFTER}`);
    const files = { 'lib.py': 'class Thing: ...\n', 'm.py': text };
    expect(summaryOf(files)).toEqual({
      unread: [],
      fixed: [],
      used: expect.arrayContaining(['lib.py::Thing']),
    });
    expect(cutFiles(files, ['m.py::new'])).toEqual({ 'm.py': lines(AFTER) });
    expect(cutFiles(files, ['m.py::after'])).toEqual({
      'm.py': lines(`from lib import Thing\n\n\n${code}\n`),
    });
    expect(readShape(textFile(text))?.names.has('after')).toBe(true);
  });
});

test('a lazy import is an import', () => {
  const stays = 'def stays():\n    return b\n';
  const text = `lazy import json\nlazy from lib import a, b\n\n\n${stays}\n\ndef goes():\n    return json, a\n`;
  expect(cutFiles({ 'm.py': text }, ['m.py::goes'])).toEqual({
    'm.py': `lazy from lib import b\n\n\n${stays}`,
  });
});

test('a mutant of a function with new syntax keeps that syntax', () => {
  const before = 'def f[T = int](\n    a,\n):\n    b = a + a\n';
  const { mutations } = readMutations(textFile(before));
  expect(mutations.map(({ line, apply }) => [line, apply().bytes.toString()])).toEqual([
    [4, before.replace('+', '-')],
  ]);
});

// No Python has these yet. They stand for whatever the next one brings.
describe('syntax that the parser cannot read', () => {
  const GOES = 'def goes():\n    return Thing, helper()\n';
  const LIB = 'class Thing:\n    def weigh(self): ...\n\n\ndef helper(): ...\n';

  test.each([
    ['def odd(x):\n    y = 1\n    return x ?? (\n        Thing\n    )', ['odd'], [5, 7]],
    ['def odd(x):\n    if x:\n        return $"{Thing}"\n    else:\n        pass', ['odd'], [5, 5]],
    ['def odd(x):\n    repeat Thing:\n        x()\n    x()', ['odd'], [4, 5]],
    ['def odd(x):\n    match x:\n        case not Thing():\n            pass', ['odd'], [4, 6]],
    ['@wrap(\n    1\n)\ndef odd(x=>Thing()):\n    def inner(): ...', ['<line 4>'], [3, 7]],
    [
      'class Odd:\n    def odd(self):\n        Thing?.weigh()\n\n    def plain(self): ...',
      ['Odd', 'Odd.odd'],
      [5, 5],
    ],
    ['odd = Thing ?? 1', ['<line 4>'], [3, 3]],
  ])('stays, with what it uses: %j', (code, fixed, rows) => {
    const files = { 'lib.py': LIB, 'm.py': `from lib import Thing, helper\n\n\n${code}\n\n\n${GOES}` };
    expect(summaryOf(files)).toMatchObject({ fixed, unread: [rows] });
    expect(cutFiles(files, ['m.py::goes', `m.py::${fixed.at(-1)}`])).toEqual({
      'm.py': `from lib import Thing\n\n\n${code}\n`,
    });
  });

  test('uses its own imports, and the members that it names', () => {
    const text = 'def odd(x=>0):\n    from lib import helper as aid\n    return aid()?.weigh()\n';
    const { used } = summaryOf({ 'lib.py': LIB, 'm.py': text });
    expect(new Set(used)).toEqual(new Set(['lib.py::helper', 'lib.py::Thing.weigh']));
  });

  test('follows a renaming, and has no mutants', () => {
    const text = 'def helper(): ...\n\n\ndef odd():\n    return helper() ?? 1 + 1\n';
    const tree = treeOf({ 'm.py': text });
    const renamed = rename(projectOf(tree), tree, new Set(['m.py::helper']));
    expect(renamed.get('m.py')?.bytes.toString()).toBe(text.replaceAll('helper', 'renamed0'));
    expect(readMutations(textFile(text)).mutations).toEqual([]);
  });
});
