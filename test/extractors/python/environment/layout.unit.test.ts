import { expect, it } from 'vitest';
import { pythonCi } from '../../../../extractors/python/environment/ci/conventions.js';
import { importedModules } from '../../../../extractors/python/environment/project/imports.js';
import { guessImportRoots } from '../../../../extractors/python/environment/project/layout.js';
import { packagingOf, readProject } from '../../../../extractors/python/environment/project/project.js';
import { describeSuite, rootForTests } from '../../../../extractors/python/environment/pytest/suite.js';
import { readCi } from '../../../../extractors/shared/ci/project-ci.js';
import { type Files, treeOf } from '../../../support/git-fixtures.js';

function read(test: string, files: Files) {
  const project = readProject(treeOf({ 'tests/test_a.py': test, ...files }));
  const suite = describeSuite(project, readCi(project, pythonCi));
  return { project, suite, imports: importedModules(project.tree, suite.files) };
}

it.each<[Files, string]>([
  [{ 'setup.py': 'from setuptools import setup' }, 'declared'],
  [{ 'setup.py': 'print("Welcome to the installer")' }, 'none'],
  [{ 'pyproject.toml': 'project.name="a"\nbuild-system.requires=[]' }, 'declared'],
  [{ 'pyproject.toml': 'project.name="a"' }, 'implied'],
  [{ 'pyproject.toml': 'project.name="a"\ntool.uv.package=false' }, 'none'],
  [{ 'pyproject.toml': 'tool.ruff.line-length=100' }, 'none'],
])('tells whether %j is to be built', (files, packaging) => {
  expect(packagingOf(read('', files).project)).toBe(packaging);
});

it.each([
  ['import app', 'app.py', ['.']],
  ['from app.core import x', 'src/app/core.py', ['src']],
  ['from src.app import x', 'src/app.py', ['.']],
  ['import app', 'lib/app/__init__.py', ['lib']],
])('finds the import root for "%s" and %s without a build', (test, file, roots) => {
  const { project, imports } = read(test, { [file]: '' });
  expect(guessImportRoots(project, imports)).toEqual(roots);
});

it.each<[string, Files, string[]]>([
  ['import app', {}, []],
  ['from src.app import x', {}, ['.']],
  ['from tests.tools import x', {}, ['.']],
  ['from tests.tools import x', { 'tests/__init__.py': '' }, []],
  [
    'import tests',
    { 'tests/__init__.py': '', 'pytest.ini': '[pytest]\naddopts=--import-mode importlib' },
    ['.'],
  ],
])('adds the folder of a src layout only where "%s" needs it, with %j', (test, files, roots) => {
  const { project, suite, imports } = read(test, { 'src/app.py': '', ...files });
  expect(rootForTests(project, suite, imports)).toEqual(roots);
});
