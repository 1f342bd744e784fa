import { describe, expect, test } from 'vitest';
import { findTooNew } from '../../../../extractors/typescript/environment/install/engines.js';
import { installInputs } from '../../../../extractors/typescript/environment/install/inputs.js';
import { portableLock } from '../../../../extractors/typescript/environment/install/lock-text.js';
import { readProject } from '../../../../extractors/typescript/environment/resolve.js';
import type { TypeScriptOverrides } from '../../../../extractors/typescript/settings/schema.js';
import { treeOf } from '../../../support/git-fixtures.js';

type Files = Record<string, string | object>;

function read(files: Files, overrides: TypeScriptOverrides = {}) {
  const texts = Object.entries(files).map(([path, file]) => [
    path,
    typeof file === 'string' ? file : JSON.stringify(file),
  ]);
  const [tree, warnings] = [treeOf(Object.fromEntries(texts)), [] as string[]];
  const request = { tree, name: 'a/b', tag: undefined, day: '2025-01-15', overrides };
  const { settings, preference } = readProject({ ...request, warn: (message) => warnings.push(message) });
  return { ...settings, settings, preference, warnings, tree };
}

const withScripts = (scripts: Record<string, string>, more: Files = {}, manifest: object = {}) =>
  read({ 'package.json': { name: 'b', scripts, ...manifest }, ...more });

describe('the suite', () => {
  test.each<[Record<string, string>, object]>([
    [{ test: 'vitest run --coverage src' }, { runner: 'vitest', args: [], paths: ['src'] }],
    [
      { test: 'pnpm lint && pnpm vitest --config a.ts --pool=forks', lint: 'eslint .' },
      { config_file: 'a.ts', args: ['--pool=forks'] },
    ],
    [
      { test: 'npm run unit -- --env node', unit: 'jest --ci -w 2 --watchAll=false' },
      { runner: 'jest', args: ['--env', 'node'] },
    ],
    [
      { test: 'node --experimental-vm-modules node_modules/jest/bin/jest.js' },
      { runner: 'jest', node_args: ['--experimental-vm-modules'] },
    ],
    [
      { test: 'cross-env NODE_OPTIONS="--import tsx" c8 -r lcov mocha -R dot --bail "t/**/*.ts"' },
      { runner: 'mocha', node_args: ['--import', 'tsx'], args: [], paths: ['t/**/*.ts'] },
    ],
    [
      { test: 'nyc -i esm yarn m', m: '_mocha --recursive -r should t' },
      { node_args: ['--require', 'esm'], args: ['--recursive', '-r', 'should'], paths: ['t'] },
    ],
    [{ test: 'istanbul cover _mocha -- -R spec t' }, { runner: 'mocha', paths: ['t'] }],
    [
      { test: 'run-s test:*', 'test:lint': 'xo', 'test:unit': 'tsx --test --test-reporter spec t/*.ts' },
      { runner: 'node', node_args: ['--import', 'tsx'], paths: ['t/*.ts'] },
    ],
    [
      { test: 'jest --selectProjects a b --ci c' },
      { args: ['--selectProjects=a', '--selectProjects=b'], paths: ['c'] },
    ],
    [{ test: 'mocha --ui $UI t' }, { args: [], paths: ['t'] }],
    [{ test: 'ts-mocha -p tsconfig.test.json t' }, { paths: ['t'] }],
    [{ test: 'borp -C --concurrency 1' }, { runner: 'node', args: [], paths: ['**/*.test.{js,mjs,cjs}'] }],
    [
      { test: 'playwright test', 'test:unit': 'npx --no vitest' },
      { runner: 'vitest', paths: [] },
    ],
  ])('of %j', (scripts, suite) => {
    expect(withScripts(scripts).suite).toMatchObject({ cwd: '.', ...suite });
  });

  test('a file that Node runs is a suite if it uses node:test', () => {
    const { suite } = withScripts({ test: 'node test' }, { 'test.js': "import test from 'node:test';" });
    expect(suite).toMatchObject({ runner: 'node' });
  });

  test('behind a task runner, the dependencies tell', () => {
    const { suite } = withScripts(
      { test: 'gulp test' },
      { 'test/a.js': '' },
      { devDependencies: { mocha: '10' } },
    );
    expect(suite.runner).toBe('mocha');
  });

  test.each([
    [
      'xo && ava',
      /^Its tests run with ava, which featcarve does not support.\nfeatcarve runs Vitest, Jest, Mocha and node:test/,
    ],
    ['bun test', /^Its tests run with bun/],
    ['echo none', /^No script of its package.json starts a test runner/],
  ])('"%s" is refused', (script, message) => {
    expect(() => withScripts({ test: script }, { 'test/a.js': '' })).toThrow(message);
  });

  test('test_command replaces the script', () => {
    const files = { 'package.json': { scripts: { test: 'ava' } } };
    const { suite, variables } = read(files, { test_command: ['A=1', 'mocha', 'a b'] });
    expect([suite.runner, suite.paths, variables]).toEqual(['mocha', ['a b'], { A: '1' }]);
  });

  test("it has the variables of its script and of CI, but not the tools'", () => {
    const workflow =
      'jobs: { test: { steps: [{ run: npm test, env: { TZ: Asia/Tokyo, MODE: ci, NO_COLOR: 1, NPM_TOKEN: x } }] } }';
    const { variables } = withScripts(
      { test: 'NODE_ENV=test MODE=own NODE_PATH=src LANG=de jest' },
      { '.github/workflows/ci.yml': workflow },
    );
    expect(variables).toEqual({
      TZ: 'Asia/Tokyo',
      MODE: 'own',
      NODE_ENV: 'test',
      NODE_PATH: 'src',
      LANG: 'de',
    });
  });
});

test.each([
  ['TZ=Asia/Tokyo jest test/zone && jest', []],
  ['node --test test/zone.js && node --test test/a.js', ['test/zone.js', 'test/a.js']],
  ["mocha --exit test/zone.js && mocha 'test/?.js'", ['test/?.js']],
])('of the calls in %j, the widest is the suite', (test, paths) => {
  const { suite, variables } = withScripts(
    { test },
    { 'test/zone.js': '', 'test/a.js': '', 'test/b.js': '' },
  );
  expect([suite.paths, variables]).toEqual([paths, undefined]);
});

describe('the build', () => {
  const importsLib = { 'test/a.js': "import { a } from '../lib/a.js';", 'src/a.ts': '' };

  test('keeps only the steps that make what the tests import, without checking types', () => {
    const build =
      'eslint . && tsc --outDir lib && cp a/*.json lib && tsc --outDir cjs && rollup -c && tsc --noEmit';
    const manifest = { devDependencies: { typescript: '^5.8.0' } };
    expect(withScripts({ pretest: 'yarn build', test: 'mocha', build }, importsLib, manifest).build).toEqual([
      'tsc --outDir lib --noCheck',
      'cp a/*.json lib',
    ]);
  });

  test('is added where the tests import files that the repository lacks', () => {
    expect(withScripts({ test: 'mocha', build: 'tsc' }, importsLib).build).toEqual([
      'tsc --noEmitOnError false',
    ]);
  });

  test('is left out where most tests read the source', () => {
    const others = { 'test/b.js': "import '../src/a.js';", 'test/c.js': "// import '../lib/c.js';" };
    expect(withScripts({ test: 'mocha', build: 'tsc' }, { ...importsLib, ...others }).build).toEqual([]);
  });

  test('has no step of a script that only checks', () => {
    const scripts = {
      test: 'npm run lint && npm run test:types && vitest',
      lint: 'new-tool',
      'test:types': 'x',
    };
    expect(withScripts(scripts).build).toEqual([]);
  });

  test.each([
    'node server.js & mocha',
    'node script/simple-lint.mjs && mocha',
    'concurrently -k "node server.js" "wait-on tcp:3000 && mocha"',
    'yarn workspaces foreach -A run build && jest',
    'cat a.js | sed s/x/y/ > lib.js && mocha',
    'if [ -n "$CI" ]; then node upload.js; fi; jest',
    'npx playwright install && vitest run',
  ])('has no step of %j', (test) => {
    expect(withScripts({ test }).build).toEqual([]);
  });

  test.each([
    ["import '../src/a.js';", []],
    ["import '../src/a.js'; start('../dist/cli.js');", ['tsup']],
    ["import '../a.js';", ['tsup']],
  ])('compiles for %j only if that may need the output', (code, build) => {
    const files = { 'test/a.js': code, 'src/a.ts': '', 'a.js': '' };
    expect(withScripts({ test: 'tsup && vitest' }, files).build).toEqual(build);
  });

  test.each([
    ['package-lock.json', '{"packages": {"node_modules/typescript": {\n"version": "5.9.2"}}}'],
    ['pnpm-lock.yaml', 'packages:\n  typescript@5.9.2:\n'],
    ['yarn.lock', 'typescript@^5.0.0:\n  version "5.9.2"\n'],
  ])('checks no types where %s has a compiler that can do without', (name, lock) => {
    const manifest = { devDependencies: { typescript: '^5.0.0' } };
    const { build } = withScripts({ test: 'tsc && mocha' }, { ...importsLib, [name]: lock }, manifest);
    expect(build).toEqual(['tsc --noCheck']);
  });

  test('is the whole script where its steps cannot be told', () => {
    expect(withScripts({ test: 'node --test out/*.js', build: '"$(find-tool)"' }).build).toEqual([
      'npm run build',
    ]);
  });

  test("a repository's text stays text", () => {
    const { build } = withScripts({ test: "node make.js '$(a); b' && mocha" });
    expect(build).toEqual(["node make.js '$(a); b'"]);
  });
});

describe('workspaces', () => {
  const files = {
    'package.json': { scripts: { test: 'pnpm -r test' }, packageManager: 'pnpm@9.1.0+sha1' },
    'pnpm-workspace.yaml': "packages: ['packages/*', '!packages/old']",
    'pnpm-lock.yaml': "lockfileVersion: '9.0'",
    '.npmrc': `hoist=false\nmin-release-age=2\n//host/:_authToken=\${TOKEN}`,
    'packages/old/package.json': { name: 'old' },
    'packages/core/package.json': {
      name: '@a/core',
      main: 'dist/index.js',
      scripts: { build: 'tsup', test: 'jest' },
    },
    'packages/core/src/index.ts': 'the solution',
    'packages/core/a.test.ts': '',
    'packages/cli/package.json': {
      name: 'cli',
      scripts: { test: 'vitest' },
      dependencies: { '@a/core': 'workspace:*', left: '1' },
    },
    'packages/cli/src/main.ts': "import '@a/core';",
    'packages/cli/a.test.ts': "import './src/main.js';",
    'packages/cli/b.test.ts': "import './src/main';",
  };

  test('the largest suite is taken, after a build of the packages that it imports', () => {
    const { suite, installer, packages, build, warnings } = read(files);
    expect(suite).toMatchObject({ runner: 'vitest', cwd: 'packages/cli' });
    expect(installer).toEqual({ name: 'pnpm', version: '9.1.0', folder: '.' });
    expect(packages.map(({ name }) => name)).toEqual(['cli', '@a/core']);
    expect(build).toEqual([expect.stringMatching(/^cd \.\/\.\.\/core && .* tsup$/)]);
    expect(warnings).toEqual([
      expect.stringMatching(/only that of packages\/cli .* packages\/core, give it an entry with "subdir"/),
    ]);
  });

  test.each([
    ['@', 1],
    ['@a/core', 0],
  ])('an alias for %s leaves %i steps of the build', (name, steps) => {
    const config = `export default { resolve: { alias: { '${name}': './src' } } }`;
    expect(read({ ...files, 'packages/cli/vitest.config.ts': config }).build).toHaveLength(steps);
  });

  test("pnpm is told the members of another installer's workspace", () => {
    const { 'pnpm-workspace.yaml': _, 'pnpm-lock.yaml': __, ...rest } = files;
    const { tree, settings } = read({ ...rest, 'package.json': { workspaces: ['packages/c*'] } });
    const written = installInputs(tree, settings, undefined).get('pnpm-workspace.yaml');
    expect(JSON.parse(`${written?.bytes}`)).toEqual({ packages: ['packages/cli', 'packages/core'] });
  });

  test("the root's build serves packages that have none", () => {
    const root = { 'package.json': { scripts: { test: 'vitest', build: 'tsc -b && eslint' } } };
    const core = { 'packages/core/package.json': { name: '@a/core', main: 'dist/index.js' } };
    expect(read({ ...files, ...root, ...core }).build).toEqual(['tsc -b']);
  });

  test('subdir chooses a package, which is still installed from the root', () => {
    const { suite, installer, warnings } = read(files, { subdir: 'packages/core/' });
    expect([suite.cwd, installer.folder, warnings]).toEqual(['packages/core', '.', []]);
  });

  test('an install sees no code, script or token', () => {
    const { tree, settings } = read(files, { without: ['left'], packages: ['@b/c@2'] });
    const inputs = installInputs(tree, settings, 'locked');
    const text = [...inputs.values()].map(({ bytes }) => bytes).join('');
    expect(text).not.toMatch(/solution|tsup|TOKEN|left|packageManager|release-age/);
    expect(text).toMatch(/"@b\/c": "2".*hoist=false.*locked/s);
  });
});

test.each([
  JSON.stringify({ packages: { 'node_modules/dom': { engines: { node: '^18.1 || >=22' } } } }),
  "packages:\n  dom@3.0.0:\n    engines: {node: '^18.1 || >=22'}",
])('a lock file tells which package needs a later Node.js', (lock) => {
  const on = (node: string) => findTooNew(['a', 'dom'], lock, { node, versions: { dom: '3.0.0' } })?.name;
  expect([on('20.1.0'), on('22.0.0')]).toEqual(['dom', undefined]);
});

test('a tag gives way to the version that npm has locked', () => {
  const { tree, settings } = withScripts(
    { test: 'jest' },
    {},
    { devDependencies: { a: 'latest', b: 'x/b' } },
  );
  const listed = (lock?: string) =>
    JSON.parse(`${installInputs(tree, settings, lock).get('package.json')?.bytes}`).devDependencies;
  expect([listed(), listed('{}')]).toEqual([
    { a: 'latest', b: 'x/b' },
    { a: '*', b: 'x/b' },
  ]);
});

test.each<[Files, object]>([
  [{}, { name: 'npm' }],
  [{ 'yarn.lock': '# yarn lockfile v1' }, { name: 'yarn', version: '1' }],
  [{ 'yarn.lock': '__metadata:\n  version: 8' }, { name: 'yarn', version: '4' }],
  [{ 'pnpm-lock.yaml': "lockfileVersion: '6.0'" }, { name: 'pnpm', version: '8' }],
])('the installer for %j', (files, installer) => {
  expect(withScripts({ test: 'jest' }, files).installer).toEqual({ ...installer, folder: '.' });
});

test.each<[Files, object, number]>([
  [{}, {}, 22],
  [{ '.nvmrc': 'v20.1.0\n' }, {}, 20],
  [{ '.nvmrc': '12' }, {}, 22],
  [{}, { engines: { node: '>=24' } }, 24],
  [{}, { engines: { node: '>=26.1' } }, 26],
])('the Node.js for %j and %j', (files, manifest, major) => {
  expect(withScripts({ test: 'jest' }, files, manifest).preference.majors[0]).toBe(major);
});

test('a stored lock names neither a default registry nor a credential', () => {
  const registry = 'https://me:secret@mirror.invalid/npm/';
  const packages = {
    a: { resolved: `${registry}a/-/a-1.tgz` },
    b: { resolved: 'https://public.invalid/b/-/b-1.tgz' },
    '@open/c': { resolved: 'https://public.invalid/@open/c/-/c-1.tgz' },
    '@own/d': { resolved: 'https://private.invalid/@own/d/-/d-1.tgz' },
  };
  const npm = portableLock(JSON.stringify({ packages }), { name: 'npm', folder: '.' }, registry);
  expect(JSON.parse(npm).packages).toEqual({
    a: { resolved: 'https://registry.invalid/a/-/a-1.tgz' },
    b: { resolved: 'https://registry.invalid/b/-/b-1.tgz' },
    '@open/c': { resolved: 'https://registry.invalid/@open/c/-/c-1.tgz' },
    '@own/d': {},
  });
  const yarn = Object.values(packages).map(({ resolved }) => `resolved "${resolved}#0"`);
  expect(portableLock(yarn.join('\n'), { name: 'yarn', folder: '.' }, registry).split('\n')).toEqual([
    'resolved "https://registry.invalid/a/-/a-1.tgz#0"',
    'resolved "https://registry.invalid/b/-/b-1.tgz#0"',
    'resolved "https://registry.invalid/@open/c/-/c-1.tgz#0"',
    'resolved "https://private.invalid/@own/d/-/d-1.tgz#0"',
  ]);
});
