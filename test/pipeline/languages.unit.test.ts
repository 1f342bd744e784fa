import { expect, test } from 'vitest';
import { targetsByLanguage } from '../../pipeline/environment/languages.js';
import { folderOf, readTarget } from '../../pipeline/job/target.js';
import { treeOf } from '../support/git-fixtures.js';

const PYTHON = ['shop/cart.py', 'tests/test_cart.py', 'tests/test_tax.py'];
const SCRIPTS = ['web/package.json', 'web/cart.ts', 'web/cart.test.ts'];

function targetsOf(paths: string[], request = {}, settings = {}) {
  const tree = treeOf(Object.fromEntries(paths.map((path) => [path, ''])));
  return targetsByLanguage(readTarget({ repo: 'a/b', ...request }), tree, settings);
}

test.each<[string, string[], object, object, string[]]>([
  ['both have tests', [...SCRIPTS, ...PYTHON], {}, {}, ['python', 'typescript']],
  ['package.json is for the styles', [...PYTHON, 'package.json', 'tailwind.config.js'], {}, {}, ['python']],
  ['scripts have no package', [...PYTHON, 'static/cart.test.js'], {}, {}, ['python']],
  ['Python is one script', [...SCRIPTS, 'release.py'], {}, {}, ['typescript']],
  ['one is chosen', [...SCRIPTS, ...PYTHON], { language: 'typescript' }, {}, ['typescript']],
  ['subdir holds one', [...SCRIPTS, ...PYTHON], { subdir: 'web' }, {}, ['typescript']],
  ['a feature is named', [...SCRIPTS, ...PYTHON], {}, { feature: 'web/cart.ts::total' }, ['typescript']],
  ['test files are named', [...SCRIPTS, ...PYTHON], {}, { tests: ['tests/**'] }, ['python']],
  ['neither has tests', ['a.py', 'a.js'], {}, {}, ['python']],
])('the languages where %s', (_, paths, request, settings, languages) => {
  expect(targetsOf(paths, request, settings).map(({ language }) => language)).toEqual(languages);
});

test('a language that is asked for must be there', () => {
  expect(() => targetsOf(PYTHON, { language: 'typescript' })).toThrow(
    'The repository has no TypeScript files.',
  );
});

test("the main language gets the install's overrides, and Python keeps its folder", () => {
  const targets = targetsOf([...SCRIPTS, ...PYTHON], { packages: ['six'], env: { A: '1' } });
  expect(targets.map(({ overrides }) => overrides)).toEqual([
    { packages: ['six'], env: { A: '1' } },
    { env: { A: '1' } },
  ]);
  const source = { name: 'a/b', commit: '0123456789' };
  expect(targets.map((target) => folderOf(target, source))).toEqual([
    'a__b.01234567',
    'a__b.01234567.typescript',
  ]);
});
