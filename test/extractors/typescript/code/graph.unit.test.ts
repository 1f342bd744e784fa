import { describe, expect, it, test } from 'vitest';
import { codebaseOf, type Files, lines } from './codebase.js';

const kinds = (files: Files) =>
  Object.fromEntries(
    [...codebaseOf(files).definitions.values()].map(({ name, noun, kind }) => [name, noun ?? kind]),
  );

function edges(files: Files): string[] {
  const { edges, definitions } = codebaseOf(files);
  const name = (id: string) => definitions.get(id)?.name;
  return edges.map(
    ({ from, to, kind, neededAtImport }) => `${name(from)} ${kind}${neededAtImport ? '!' : ''} ${name(to)}`,
  );
}

describe('definitions', () => {
  it('are found in ES modules', () => {
    const code = lines(
      'export function a(x: string): void;',
      'export function a(x: unknown) {}',
      'export const b = () => 1, c = memoize(() => 2), d = [1].map((x) => x);',
      'export interface E {}',
      'type F = 1;',
      'enum G {}',
      'export class H { i = 1; j = () => 1; get k() { return 1 } set k(v) {} #l() {} }',
      'const m = { n() {}, o: 1 };',
      'start();',
    );
    expect(kinds({ 'a.ts': code })).toEqual({
      ...{ a: 'function', b: 'function', c: 'function', d: 'constant', E: 'interface', F: 'type', G: 'enum' },
      ...{ H: 'class', 'H.i': 'property', 'H.j': 'method', 'H.k': 'property', 'H.#l': 'method' },
      ...{ m: 'object', 'm.n': 'method', 'm.o': 'property', '<line 9>': 'statement' },
    });
  });

  it('are found in CommonJS', () => {
    const code = lines(
      "'use strict'",
      "var path = require('path'), join = path.join",
      'View.prototype.render = function () {}',
      'function View() {}',
      'var res = Object.create(null)',
      'res.set = res.header = function () {}',
      "Object.defineProperty(res, 'fresh', { get() {} })",
      'exports.etag = function () {}',
      'module.exports = { View, parse() {} }',
      'if (require.main === module) run()',
    );
    expect(kinds({ 'a.js': code })).toEqual({
      ...{ View: 'class', 'View.constructor': 'method', 'View.render': 'method' },
      ...{ res: 'object', 'res.header': 'method', 'res.fresh': 'property' },
      ...{ etag: 'function', parse: 'function', '<line 10>': 'script' },
    });
  });

  it('take the name of a default export from its importers, or else from its file', () => {
    const files = {
      'for.ts': 'export default class {}',
      'index.ts': "import ForTag from './for'",
      'pretty-print.js': 'module.exports = function () {}',
    };
    expect(kinds(files)).toEqual({ ForTag: 'class', prettyPrint: 'function' });
  });

  it('are exported if the package offers them, and private if their file does not', () => {
    const { definitions } = codebaseOf({
      'package.json': '{ "exports": { ".": { "import": "./dist/esm/index.js" } } }',
      'src/index.ts': "export * from './a.js'",
      'src/a.ts': 'export class A { private b() {} c() {} }',
      'src/d.ts': 'export function d() {}\nfunction e() {}',
    });
    expect([...definitions.values()].map(({ name, visibility }) => `${name} ${visibility}`)).toEqual([
      ...['A exported', 'A.b private', 'A.c exported', 'd public', 'e private'],
    ]);
  });

  it('are implicit where a base, an interface or the language asks for them', () => {
    const { definitions } = codebaseOf({
      'a.ts':
        'interface I { b(): void }\nclass A { a() {} }\nclass B extends A implements I { a() {} b() {} c() {} toJSON() {} }',
    });
    const implicit = [...definitions.values()].filter((each) => each.implicit).map(({ name }) => name);
    expect(implicit).toEqual(['A.a', 'B.a', 'B.b', 'B.toJSON']);
  });

  it('leave alone a file that cannot be read', () => {
    expect(codebaseOf({ 'a.js': '\nfunction (x: number' }).leftAlone).toEqual([
      { file: 'a.js', reason: expect.stringMatching(/^line 2: /) },
    ]);
  });

  it('are located by the line and column of a function inside them', () => {
    const { locate } = codebaseOf({
      'a.js': "const s = '😀', a = () => 1, b = () => [].map(() => 2)\nclass C { d() {} }",
    });
    expect(locate({ file: 'a.js', line: 1, column: 46, name: '' })).toBe('a.js::b');
    expect(locate({ file: 'a.js', line: 2, name: 'd' })).toBe('a.js::C.d');
  });
});

test.each([
  ['src/locale/cy.js', '', 'source'],
  ['src/hit-test.ts', 'export const a = /b/.test(c)', 'source'],
  ['src/hit-test.ts', "it('hits', () => {})", 'test'],
  ['site/src/a.ts', '', 'source'],
  ['site/examples/a.ts', '', 'other'],
])('%s with %j is %s', (path, code, role) => {
  expect(codebaseOf({ 'site/package.json': '{}', [path]: code }, ['site/a.test.ts::a']).roleOf(path)).toBe(
    role,
  );
});

describe('edges', () => {
  it.each([
    [
      'vite.config.ts',
      "export default { resolve: { alias: { '@u': path.resolve(__dirname, 'src', 'u') } } }",
    ],
    ['vitest.config.js', "export default { alias: [{ find: '@u', replacement: '/src/u' }] }"],
    ['package.json', '{ "jest": { "moduleNameMapper": { "^@u/(.*)$": "<rootDir>/src/u/$1" } } }'],
  ])('follow the aliases of %s', (path, config) => {
    const files = {
      'src/u/f.js': 'export function f() {}',
      'src/g.js': "import { f } from '@u/f'\nconst g = () => f()",
    };
    expect(edges({ 'package.json': '{}', [path]: config, ...files })).toEqual(['g calls f']);
  });

  it('say when a name is needed', () => {
    const code = lines(
      'class A {}',
      'class B extends A { x = new A(); static y = new A(); z(a: A) { this.w() } w() {} }',
      'const alias = A',
      'function check(x) { return x instanceof A }',
      'function shadow(A) { { var check } return [A, check, { B: 1 }] }',
    );
    expect(edges({ 'a.ts': code })).toEqual([
      ...['B inherits! A', 'B.x calls A', 'B.y loads! A', 'B.z annotates A', 'B.z calls B.w'],
      ...['alias aliases! A', 'check calls! A'],
    ]);
  });

  it('follow components in JSX', () => {
    const code = 'const b = 1, Row = () => <b />\nconst Table = () => <Row b="" />';
    expect(edges({ 'a.tsx': code })).toEqual(['Table calls Row']);
  });

  it.each([
    ['an extension that the build gives', "import { f } from '../src/f.js'"],
    ['the output of a build', "import { f } from '../libesm/f.js'"],
    ['a star', "import { f } from '../src'"],
    ['the paths of tsconfig.json', "import { f } from '#/f'"],
    ['a workspace package', "import { f } from '@shop/core/sub'"],
    ['a folder with a package.json', "const { f } = require('..')"],
  ])('follow %s', (_, statement) => {
    const files = {
      'core/package.json':
        '{ "name": "@shop/core", "exports": { ".": "./dist/bundle.js", "./*": "./dist/*.js" } }',
      'tsconfig.base.json':
        '{ // All packages\n "compilerOptions": { "paths": { "#/*": ["core/src/*"], } } }',
      'core/tsconfig.json': '{ "extends": "../tsconfig.base" }',
      'core/src/f.ts': 'export function f() {}',
      'core/src/index.ts': "export * from './f'",
      'core/src/sub.ts': "export { f } from './index'",
      'core/app/g.ts': `${statement}\nconst g = () => f()`,
    };
    expect(edges(files)).toEqual(['g calls f']);
  });

  it('follow modules that are loaded inside a function, and survive a circle', () => {
    const files = {
      'a.js':
        "exports.a = function () { exports.b() }\nexports.b = function () {}\nexports.c = require('./c').c",
      'c.js':
        "exports.c = require('./a').c\nasync function d() { const m = await import('./a.js'); m.a(); m.c() }",
    };
    expect(edges(files)).toEqual(['a calls b', 'd calls a']);
  });

  it('guess the members of an unknown object', () => {
    const code = 'class A { rare() {} get() {} }\nfunction f(x) { const { rare } = x; x.get() }';
    expect(edges({ 'a.js': code })).toEqual(['f names A.rare', 'f guesses A.get']);
  });
});

describe('tests', () => {
  const files = {
    'a.js': 'export const f = () => 1, g = () => 2, cases = []',
    'a.test.js': lines(
      "import { f, g, cases } from './a.js'",
      "describe('one', () => {",
      '  const make = () => f()',
      '  beforeEach(() => g())',
      "  describe('two', () => { it('same', () => make()); it('same', () => {}) })",
      '  for (const each of cases) it(each, () => {})',
      '})',
      "check('x', 1)",
      'chai.use(plugin)',
    ),
  };

  it('are the calls that a run found, and repeats are one', () => {
    const helper = "a.test.js::check('x', 1)";
    const { locateTest, definitions } = codebaseOf(files, [helper]);
    expect(locateTest('a.test.js::one::two::same[#2]')).toEqual({
      kind: 'function',
      definition: `a.test.js::'one'.'two'."same"`,
      holder: "a.test.js::'one'.'two'",
    });
    expect(locateTest(helper).kind).toBe('function');
    expect(locateTest('a.test.js::unknown')).toEqual({ kind: 'file', file: 'a.test.js' });
    expect(definitions.get('a.test.js::<line 9>')?.kind).toBe('statement');
  });

  it("use their groups' helpers and hooks, and the tables of their loops", () => {
    expect(edges(files)).toEqual(
      expect.arrayContaining([
        `'one'.'two'."same" calls 'one'.make`,
        `'one'.'two'."same" calls 'one'.<line 4>`,
        "'one'.<line 4> calls g",
        `'one'."each" calls! cases`,
      ]),
    );
  });

  it('are told from source and from all else', () => {
    const paths = [
      'src/a.ts',
      'src/a.spec.ts',
      'test/data/a.json',
      'src/spec/a.ts',
      'examples/a.js',
      'vite.config.ts',
      'a.d.ts',
    ];
    const { roleOf } = codebaseOf(Object.fromEntries(paths.map((path) => [path, ''])));
    expect(paths.map(roleOf)).toEqual(['source', 'test', 'test', 'source', 'other', 'other', 'other']);
  });
});

describe('registrations', () => {
  it('give a route its whole path', () => {
    const { registrations } = codebaseOf({
      'users.js':
        "const router = Router()\nfunction show() {}\nrouter.get('/:id', auth, show)\nmodule.exports = router",
      'app.js': "const users = require('./users')\napp.use('/users', users)",
    });
    expect(registrations('users.js::show')).toMatchObject([
      { kind: 'route', requests: ['GET /users/:id'], code: "router.get('/:id', auth, show)" },
    ]);
  });

  it('leave their table with their definition', () => {
    const codebase = codebaseOf({ 'a.js': 'class A {}\nclass B {}\nexport const tags = { a: A, b: B }\n' });
    const unregister = new Set(codebase.registrations('a.js::A').flatMap(({ entry }) => entry?.id ?? []));
    const edits = codebase.cut({ remove: new Set(['a.js::A']), stub: new Set(), unregister });
    expect(edits.get('a.js')?.bytes.toString()).toBe('class B {}\nexport const tags = { b: B }\n');
  });
});
