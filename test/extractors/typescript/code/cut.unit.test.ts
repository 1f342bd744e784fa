import { describe, expect, it } from 'vitest';
import { findInvalid } from '../../../../extractors/typescript/edit/invalid.js';
import { applyEdits } from '../../../../tree/tree.js';
import { codebaseOf, cut, edited, idsOf, lines, textsOf, treeOf } from './codebase.js';

describe('a definition', () => {
  it('goes with its comments, and with the imports that only it used', () => {
    const code = lines(
      '/*! Licence */',
      "import fs, { a, b } from 'fs'",
      "import unused from 'unused'",
      '',
      '/**',
      ' * Doc.',
      '',
      ' * @param x',
      ' */',
      '',
      'export function f() { return a(fs) } // trailing',
      '',
      '// Stays.',
      'export const g = b',
    );
    expect(cut({ 'a.js': code }, ['f'])).toEqual({
      'a.js': lines(
        '/*! Licence */',
        "import { b } from 'fs'",
        "import unused from 'unused'",
        '',
        '// Stays.',
        'export const g = b',
      ),
    });
  });

  it.each([
    ['const a = 1, b = 2, c = 3;', 'const a = 1, c = 3;'],
    ['var a = 1\n  , b = 2;', 'var a = 1;'],
    ['var b = 2,\n  a = 1;', 'var a = 1;'],
    ['let a = 1,\n  b = 2', 'let a = 1'],
    ['const a = 1; const b = 2;', 'const a = 1;'],
    ['const a = 1\nconst b = 2\n;[a].map(String)', 'const a = 1\n;[a].map(String)'],
    ['const a = 1\n@sealed\nexport class b {}\nexport {}', 'const a = 1\nexport {}'],
    ['const a = 1, b = 2\nmodule.exports = {\n  a,\n  b\n}', 'const a = 1\nmodule.exports = {\n  a\n}'],
    ['const a = 1, b = 2\nexport { b as default, a }', 'const a = 1\nexport { a }'],
    ["import x, { y } from 'x'\nconst a = x(), b = y()", "import x from 'x'\nconst a = x()"],
    [
      "const { x, y } = require('x'), { z } = x\nconst a = y(), b = z()",
      "const { y } = require('x')\nconst a = y()",
    ],
    [
      "import React from 'react'\nconst a = <i />, b = React.memo()",
      "import React from 'react'\nconst a = <i />",
    ],
  ])('leaves %j as its author would', (before, after) => {
    expect(cut({ 'a.jsx': `${before}\n` }, ['b'])['a.jsx']).toBe(`${after}\n`);
  });

  it('leaves a method its own comment, though a blank line is between them', () => {
    const method = (name: string, comment: string) => [`  /** ${comment} */`, '', `  ${name}() {}`];
    const kept = method('b', 'Unlike a(), it stays.');
    const code = lines('class A {', ...method('a', 'Goes.'), '', ...kept, '}');
    expect(cut({ 'a.js': code }, ['A.a'])['a.js']).toBe(lines('class A {', ...kept, '}'));
  });

  it('leaves its class, its object or its prototype', () => {
    const code = lines(
      'class A {',
      '  a() {}',
      '}',
      'const o = {',
      '  p() {},',
      '',
      '  q() {}',
      '}',
      'function V() {}',
      'V.prototype.w = () => 1',
    );
    expect(cut({ 'a.js': code }, ['A.a', 'o.q', 'V.w'])['a.js']).toBe(
      lines('class A {}', 'const o = {', '  p() {}', '}', 'function V() {}'),
    );
  });
});

describe('an emptied file', () => {
  const feature = { 'src/f.ts': "import os from 'os'\nexport type T = 1\nexport function f() {}\n" };

  it('goes with all that imports it, and with its entry in package.json', () => {
    const files = {
      ...feature,
      'package.json': lines(
        '{',
        '  "exports": {',
        '    ".": "./dist/index.js",',
        '    "./f": "./dist/f.js"',
        '  }',
        '}',
      ),
      'src/all.ts': "export * from './f'\n",
      'src/index.ts': "export * from './all'\nexport type { T } from './f'\nexport const g = 1\n",
      'src/user.ts': "import './f'\nimport * as all from './f'\nexport const h = () => all.f()\n",
    };
    expect(cut(files, ['f', 'T'])).toEqual({
      'package.json': lines('{', '  "exports": {', '    ".": "./dist/index.js"', '  }', '}'),
      'src/f.ts': null,
      'src/all.ts': null,
      'src/index.ts': 'export const g = 1\n',
      'src/user.ts': 'export const h = () => all.f()\n',
    });
  });

  it.each([
    ['src/all.ts', "import * as f from './f'\nexport const all = { ...f }\n"],
    ['a.test.ts', "vi.mock('./src/f')\n"],
    ['package.json', '{ "main": "src/f.ts" }'],
  ])('stays as a module where %s needs it', (path, text) => {
    expect(cut({ ...feature, [path]: text }, ['f', 'T'])).toEqual({ 'src/f.ts': "import os from 'os'\n" });
  });

  it('stays a module when nothing else makes it one', () => {
    expect(cut({ 'f.ts': 'export const f = 1;\n', 'package.json': '{ "main": "f.ts" }' }, ['f'])).toEqual({
      'f.ts': 'export {};\n',
    });
  });

  it('goes in CommonJS too', () => {
    const files = {
      'view.js':
        "'use strict'\nmodule.exports = View\nfunction View() {}\nView.prototype.a = function () {}\n",
      'app.js': "var View = require('./view')\nexports.View = View\nexports.b = 1\n",
      'user.js': "const { a } = require('./view')\nexports.c = () => a()\n",
    };
    expect(cut(files, ['View'])).toEqual({
      'view.js': null,
      'user.js': 'exports.c = () => a()\n',
      'app.js': 'exports.b = 1\n',
    });
  });
});

describe('a stub', () => {
  it('keeps only its header', () => {
    const code = lines(
      "import { x } from 'x';",
      '/** Doc. */',
      'export const f = (a: number) =>',
      '  x(a);',
      'export class A extends Error {',
      '  b() {}',
      '}',
      'function V(a) { this.a = a; }',
      'V.prototype.w = function () {};',
    );
    expect(cut({ 'a.ts': code }, [], ['f', 'A', 'V'])['a.ts']).toBe(
      lines(
        'export const f = (a: number) => {',
        "  throw new Error('Not implemented');",
        '};',
        'export class A extends Error {}',
        'function V(a) {}',
      ),
    );
  });

  it('for a gate ends each function at once', () => {
    const codebase = codebaseOf({ 'a.js': 'const f = () => ({}), o = { get g() { return 1 } }' });
    expect(textsOf(codebase.stub(idsOf(codebase, ['f', 'o']), 'return-nothing'))).toEqual({
      'a.js': 'const f = () => {return;}, o = { get g() {return; return 1 } }',
    });
  });
});

describe('a hidden test', () => {
  const code = lines(
    "import { describe, it } from 'vitest'",
    "import { make } from './make.js'",
    '',
    "describe('outer', () => {",
    "  describe('inner', () => {",
    '    beforeEach(() => make())',
    "    for (const n of [1]) it('gone', () => {})",
    '  })',
    '',
    "  ;[1].forEach((n) => it('looped', () => {}))",
    '',
    "  it('stays', () => {})",
    '})',
  );
  const [gone, looped, stays] = [`'outer'.'inner'."gone"`, `'outer'."looped"`, `'outer'."stays"`];

  it('takes the groups, loops and imports that it leaves empty', () => {
    expect(cut({ 'a.test.js': code }, [gone, looped])['a.test.js']).toBe(
      lines(
        "import { describe, it } from 'vitest'",
        '',
        "describe('outer', () => {",
        "  it('stays', () => {})",
        '})',
      ),
    );
  });

  it('takes its file, if it is the last there', () => {
    expect(cut({ 'a.test.js': code }, [gone, looped, stays])).toEqual({ 'a.test.js': null });
  });

  it('takes its snapshots, and the data that only it names', () => {
    const entry = (key: string) => `\nexports[\`${key}\`] = \`\n"x"\n\`;\n`;
    const files = {
      'test/a.test.js':
        "describe('a', () => {\n  it.each([1])('adds %i', () => read('sum.txt'))\n  it('adds nothing', () => read('zero.txt'))\n})\n",
      'test/__snapshots__/a.test.js.snap': `// Snapshot v1\n${['a > adds 1 1', 'a > adds nothing 1', 'a adds 2: hint 2'].map(entry).join('')}`,
      'test/sum.txt': '',
      'test/zero.txt': '',
    };
    const codebase = codebaseOf(files);
    const rest = applyEdits(
      treeOf(files),
      codebase.cut({ remove: idsOf(codebase, [`'a'."adds %i"`]), stub: new Set() }),
    );
    const plan = {
      rest,
      hidden: ['test/a.test.js::a::adds %i[adds 1]'],
      visible: ['test/a.test.js::a::adds nothing'],
    };
    expect(textsOf(codebase.hideData?.(plan) ?? new Map())).toEqual({
      'test/__snapshots__/a.test.js.snap': `// Snapshot v1\n${entry('a > adds nothing 1')}`,
      'test/sum.txt': null,
    });
  });
});

describe('renaming', () => {
  it('changes every use in the source, and none in the tests', () => {
    const files = {
      'a.tsx':
        'export const f: F = () => ({ f }), Row = () => <Row></Row>\nclass A { _g() { this._g(); const { _g } = other } }',
      'b.js':
        "import { f } from './a'\nimport * as a from './a'\nexport { f as h }\nconst i = (x) => f(a.f, x.f, (f) => f)",
      'c.js': "function j() {}\nmodule.exports = { j }\nconst k = () => require('./c').j",
      'a.test.js': "import { f } from './a'\nf()",
    };
    const codebase = codebaseOf(files);
    expect(edited(files, codebase.rename(idsOf(codebase, ['f', 'Row', 'A._g', 'j'])))).toEqual({
      ...files,
      'a.tsx':
        'export const renamed0: F = () => ({ f: renamed0 }), Renamed1 = () => <Renamed1></Renamed1>\nclass A { renamed2() { this.renamed2(); const { renamed2: _g } = other } }',
      'b.js':
        "import { renamed0 } from './a'\nimport * as a from './a'\nexport { renamed0 as h }\nconst i = (x) => renamed0(a.renamed0, x.f, (f) => f)",
      'c.js':
        "function renamed3() {}\nmodule.exports = { renamed3 }\nconst k = () => require('./c').renamed3",
    });
  });
});

it('finds the changed files that no longer load', () => {
  const tree = treeOf({ 'a.js': 'export { gone }', 'b.ts': 'const = 1', 'c.js': 'return', 'd.js': '(' });
  expect([...findInvalid(tree, ['a.js', 'b.ts', 'c.js', 'e.js']).keys()]).toEqual(['a.js', 'b.ts']);
});

it('takes a function out of CommonJS lists that also hold data, or the members of an import', () => {
  const files = {
    'a.js': lines('function f() {}', 'function g() {}', 'module.exports = { f, g, MAX: 3 }'),
    'b.js': lines("const a = require('./a')", 'module.exports = { f: a.f, g: a.g }'),
    'c.js': lines("const a = require('./a')", 'exports.f = a.f', 'exports.g = a.g'),
  };
  expect(cut(files, ['f'])).toEqual({
    'a.js': lines('function g() {}', 'module.exports = { g, MAX: 3 }'),
    'b.js': lines("const a = require('./a')", 'module.exports = { g: a.g }'),
    'c.js': lines("const a = require('./a')", 'exports.g = a.g'),
  });
});
