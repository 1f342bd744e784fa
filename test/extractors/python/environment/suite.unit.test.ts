import { expect, it } from 'vitest';
import { pythonCi } from '../../../../extractors/python/environment/ci/conventions.js';
import { readProject } from '../../../../extractors/python/environment/project/project.js';
import { describeSuite, withFixedSeed } from '../../../../extractors/python/environment/pytest/suite.js';
import { readCi } from '../../../../extractors/shared/ci/project-ci.js';
import { type Files, treeOf } from '../../../support/git-fixtures.js';

function suiteOf(files: Files, subdir?: string) {
  const project = readProject(treeOf({ 'tests/test_a.py': '', ...files }), subdir);
  return describeSuite(project, readCi(project, pythonCi));
}
const ini = (text: string) => ({ 'pytest.ini': `[pytest]\n${text}\n` });

it.each([
  ['-n auto --cov pkg --cov-fail-under=90 -xvv -p randomly --maxfail 2 -W error', []],
  ['-m "not slow" --strict-markers', ['-m', 'not slow', '--strict-markers']],
  [
    '-ra --ignore docs --doctest-modules -p no:cacheprovider',
    ['--ignore=docs', '--doctest-modules', '-p', 'no:cacheprovider'],
  ],
  ['-Wignore -o cache_dir=x -o xfail_strict=true', ['-W', 'ignore', '-o', 'xfail_strict=true']],
])('keeps only what selects tests in addopts = %s', (addopts, args) => {
  expect(suiteOf(ini(`addopts = ${addopts}`)).settings.args).toEqual(args);
});

it.each<[string, Files]>([
  ['pytest.ini', ini('testpaths = tests\nmarkers =\n  a\n  b')],
  ['tox.ini', { 'tox.ini': '[tox]\r\n[pytest]\r\ntestpaths: tests\r\nmarkers =\r\n\ta\r\n\tb' }],
  ['setup.cfg', { 'setup.cfg': '[tool:pytest]\ntestpaths = tests\nmarkers = a\n  b' }],
  ['pyproject.toml', { 'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths="tests"\nmarkers=["a","b"]' }],
  ["pytest's own table", { 'pyproject.toml': '\uFEFF[tool.pytest]\ntestpaths=["test*"]\nmarkers=["a","b"]' }],
  ["the tests' folder", { 'tests/pytest.ini': '[pytest]\ntestpaths = .\nmarkers = a\n b' }],
])('reads settings from %s', (_, files) => {
  expect(suiteOf(files).settings).toEqual({
    cwd: '.',
    paths: ['tests'],
    args: [],
    ini: { markers: 'a\nb' },
    config_file: Object.keys(files)[0],
  });
});

it("gives paths from the workspace's root for a project in a folder", () => {
  const files = {
    'lib/pytest.ini': '[pytest]\npythonpath = src\naddopts = checks --deselect checks/test_b.py::test_x',
    'lib/src/b.py': '',
    'lib/checks/test_b.py': '',
  };
  expect(suiteOf(files, 'lib')).toMatchObject({
    settings: { cwd: 'lib', paths: ['lib/checks'], args: ['--deselect=lib/checks/test_b.py::test_x'] },
    importRoots: ['lib/src'],
  });
});

it('finds the package that --pyargs names', () => {
  const files = { ...ini('addopts = --pyargs pkg.tests'), 'src/pkg/tests/test_b.py': '' };
  expect(suiteOf(files).settings.paths).toEqual(['src/pkg/tests']);
});

const CASE = 'class Sums(unittest.TestCase):\n    def test_sum(self): ...\n';

it.each<[string, Files, string[]]>([
  ["Django's", { 'shop/tests.py': CASE, 'test_a.py': '' }, ['shop/tests.py', 'test_a.py']],
  ['any', { 'pkg/checks/smoke.py': CASE, 'pkg/checks/perf.py': CASE }, ['pkg/checks/smoke.py']],
  ["but a base class's", { 'base.py': CASE, 'test_a.py': 'from base import Sums' }, ['test_a.py']],
])('finds unittest cases in files of %s name', (_, files, found) => {
  const project = readProject(treeOf({ 'a.py': '', ...files }));
  expect(describeSuite(project, readCi(project, pythonCi)).files).toEqual(found);
});

const MANAGE = 'import django\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "site.settings")';

it.each<[string, Files, object]>([
  ['manage.py', { 'manage.py': MANAGE }, { django_command: ['manage.py', 'test'] }],
  [
    'manage.py, with the settings that are named for tests',
    { 'manage.py': MANAGE, 'site/settings/test.py': 'from .base import *', 'test_settings.py': CASE },
    { django_command: ['manage.py', 'test', '--settings=site.settings.test'] },
  ],
  [
    'runtests.py',
    { 'runtests.py': 'import django', 'tests/test_a.py': 'from django.test import TestCase' },
    { django_command: ['runtests.py'] },
  ],
  [
    'pytest-django, where the tests are written for it',
    { 'manage.py': MANAGE, 'tests/test_a.py': '@pytest.mark.django_db' },
    { ini: { DJANGO_SETTINGS_MODULE: 'site.settings' } },
  ],
])('starts Django through %s', (_, files, settings) => {
  expect(suiteOf(files).settings).toEqual({
    cwd: '.',
    paths: ['.'],
    args: [],
    ini: {},
    cheap_passwords: true,
    ...settings,
  });
});

it("adds no plugin beside the project's own choice for a fixture", () => {
  const { plugins } = suiteOf({ 'tests/test_a.py': 'def test_a(benchmark): ...' });
  expect([plugins([]), plugins(['pytest-speed==0.3'])]).toEqual([['pytest-benchmark'], []]);
});

it.each<[Files, string[]]>([
  [ini('timeout = 5\naddopts = --benchmark-skip'), ['pytest-benchmark', 'pytest-timeout']],
  [
    { 'tests/test_a.py': '@pytest.mark.asyncio\nasync def test_a(\n  mocker,\n): ...' },
    ['pytest-mock', 'pytest-asyncio'],
  ],
  [{ 'tests/test_a.py': 'def test_a(mocker): ...', 'tests/conftest.py': 'def mocker(): ...' }, []],
])('names the plugins that settings and tests use: %j', (files, plugins) => {
  expect(suiteOf(files).plugins([])).toEqual(plugins);
});

it.each([
  ['', ['hypothesis'], ['--hypothesis-seed=0']],
  ['--hypothesis-seed 7', ['hypothesis'], ['--hypothesis-seed=7']],
  ['', ['pytest'], []],
])('seeds Hypothesis once: addopts = %j with %j', (addopts, packages, args) => {
  expect(withFixedSeed(suiteOf(ini(`addopts = ${addopts}`)).settings, packages).args).toEqual(args);
});

it('names a setting with an unclosed quote', () => {
  expect(() => suiteOf(ini('addopts = -m "slow'))).toThrow('"addopts" in pytest.ini has an unclosed quote');
});
