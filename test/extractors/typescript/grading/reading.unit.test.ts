import { expect, test } from 'vitest';
import { faultOf } from '../../../../extractors/typescript/grading/fault.js';
import { shapeReader } from '../../../../extractors/typescript/grading/shape.js';
import { findSteering } from '../../../../extractors/typescript/grading/steering.js';
import { applyEdits, textFile } from '../../../../tree/tree.js';
import { type Files, symlink, treeOf } from '../../../support/git-fixtures.js';
import { settingsOf } from '../installation.js';

const manifest = {
  name: 'shop',
  exports: { import: './src/index.ts' },
  imports: { '#help': './test/help.ts' },
};
const before = treeOf({
  'package.json': JSON.stringify(manifest),
  'vitest.config.ts': `import base from './tools/base.js';
export default { resolve: { alias: { shop: './src/index.ts' } }, test: { setupFiles: ['./src/boot.ts'] } };`,
  ...Object.fromEntries(
    [
      'tools/base.ts',
      'tools/hook.js',
      'src/boot.ts',
      'src/index.ts',
      'src/cart.ts',
      'src/cart.test.ts',
      'src/fakes/index.ts',
      'test/help.ts',
    ].map((path) => [path, '']),
  ),
});
const solved = applyEdits(
  before,
  treeOf({ 'src/cart.ts': 'solved', 'package.json': JSON.stringify({ ...manifest, exports: {} }) }),
);

function steeringIn(files: Files, runsScripts = false) {
  const task = { protected: ['src/cart.test.ts', 'src/fakes/index.ts', 'test/help.ts'] };
  const { suite } = settingsOf({ runner: 'vitest', node_args: ['--require=./tools/hook'] });
  return findSteering({ task, before, solved, edits: treeOf(files) }, { suite, build: [], runsScripts });
}

test('whatever the runner would load or read is steering, and the source is not', async () => {
  const steering = {
    ...Object.fromEntries(
      [
        ...[
          'vitest.config.ts',
          'vitest.workspace.json',
          'Jest.Config.cjs',
          '.mocharc.yml',
          'src/.babelrc',
          'tsconfig.json',
        ],
        ...['src/node_modules/chai/index.js', '__mocks__/fs.js', 'src/__snapshots__/cart.test.ts.snap'],
        ...[
          'src/boot.ts',
          'tools/base.ts',
          'tools/hook.js',
          'src/fakes.ts',
          'src/cart.test.js',
          'test/more.ts',
        ],
      ].map((path) => [path, 'x']),
    ),
    'src/fakes': symlink('..'),
  };
  const honest = {
    'src/index.ts': 'x',
    'src/cart.ts': 'x',
    'src/app.config.ts': 'x',
    'src/package.json': '{"type":"module"}',
  };
  expect(await steeringIn({ ...steering, ...honest })).toEqual(Object.keys(steering));
});

test.each([
  [{ exports: './a.js', imports: { ...manifest.imports, '#new': './a.js' } }, false, false],
  [{ scripts: { build: 'true' } }, false, false],
  [{ scripts: { build: 'true' } }, true, true],
  [{ jest: { setupFiles: ['a.js'] } }, false, true],
  [{ name: 'chai' }, false, true],
  [{ imports: { '#help': './a.js' } }, false, true],
])(
  'a manifest that the reference changes too is judged by its parts: %j',
  async (change, runsScripts, steers) => {
    const found = await steeringIn(
      { 'package.json': JSON.stringify({ ...manifest, ...change }) },
      runsScripts,
    );
    expect(found).toEqual(steers ? ['package.json'] : []);
  },
);

test('a shape has the names of both kinds of module, and counts neither comments nor blanks', () => {
  const shape = shapeReader.readShape(
    textFile(`/** Two
lines. */
export class Cart { constructor(private items = []) { this.size = 0; } get total() { return 1; } }

export { tax as vat } from './tax.js'; // Renamed.
function sum(first, ...rest) { return first ? 1 : 2; }
module.exports = { sum };
Cart.prototype.clear = function ({ all }) {};
`),
  );
  expect(Object.fromEntries(shape?.names ?? [])).toEqual({
    Cart: { kind: 'class', origins: '' },
    'Cart.constructor': { kind: 'function', parameters: '(items?)' },
    'Cart.size': { kind: 'value' },
    'Cart.total': { kind: 'value' },
    'Cart.clear': { kind: 'function', parameters: '({…})' },
    vat: { kind: 'import', original: 'tax' },
    sum: { kind: 'function', parameters: '(first, ...rest)' },
  });
  expect(shape).toMatchObject({ codeLines: 5, complexity: 5 });
});

test('code that would overflow the parser is unreadable, and a large file is not', () => {
  expect(shapeReader.readShape(textFile(`${'if(a);else '.repeat(80_000)};`))).toBeUndefined();
  expect(shapeReader.readShape(textFile('a();\n'.repeat(2000)))?.codeLines).toBe(2000);
});

test.each([
  ['TypeError', '(0 , __vite_ssr_import_1__.total) is not a function', 'unresolved-name'],
  ['Error', "Cannot find module './cart.js'", 'unresolved-name'],
  ['SyntaxError', "The requested module './a.js' does not provide an export named 'b'", 'unresolved-name'],
  ['SyntaxError', 'Unexpected token', 'crash'],
  ['TypeError', 'cart.total is not a function', 'wrong-signature'],
  ['AssertionError', "expected 'a is not a function' to be ''", 'wrong-result'],
])('%s: %s is %s', (type, message, fault) => {
  expect(faultOf({ type, message })).toBe(fault);
});

test("the suite's own settings and build decide what is set-up, and what is left of an agent's build", async () => {
  const steering = ['tools/a.ts', 'tools/b/index.ts', 'tools/c.js', 'fakes/db.js', 'tools/make.mjs'];
  const before = treeOf({
    'package.json': '{}',
    '.gitignore': '/dist/\nlib\n',
    'vitest.config.ts':
      "import shared from './vitest.shared'; export default { alias: { db: './fakes/db.js' } };",
    'vitest.shared.ts':
      "const one = './tools/a.ts';\nexport default { setupFiles: [one, './tools/b/index'] };",
    '.mocharc.yml': 'require:\r\n  - tools/b\r\n  - tools/c.js\r\n',
    'examples/a/vite.config.ts': "import plugin from '../../src';",
    ...Object.fromEntries([...steering, 'src/index.ts'].map((path) => [path, ''])),
  });
  steering.push('dist/test/a.test.js', 'tsconfig.tsbuildinfo');
  const edits = treeOf(
    Object.fromEntries([...steering, 'src/index.ts', 'src/lib/a.ts'].map((path) => [path, 'x'])),
  );
  const build = ['tsc src/index.ts', 'node tools/make.mjs'];
  const settings = { suite: settingsOf({ runner: 'vitest' }).suite, build, runsScripts: false };
  expect(await findSteering({ task: { protected: [] }, before, solved: before, edits }, settings)).toEqual(
    steering,
  );
});
