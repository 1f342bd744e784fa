import { expect, it } from 'vitest';
import {
  sourceToBuild,
  versionOfTag,
} from '../../../../extractors/python/environment/install/build-version.js';
import { preferenceOfProject } from '../../../../extractors/python/environment/interpreter/versions.js';
import { readProject } from '../../../../extractors/python/environment/project/project.js';
import { type Files, treeOf } from '../../../support/git-fixtures.js';

const projectOf = (files: Files) => readProject(treeOf(files));
const bestPython = (files: Files) => preferenceOfProject(projectOf(files), undefined).preferred[0];

it.each<[Files, string]>([
  [{}, '3.12'],
  [{ 'pyproject.toml': 'project.requires-python = ">= 3.13"' }, '3.13'],
  [{ 'pyproject.toml': 'tool.poetry.dependencies.python = "~2.7 || ~3.10"' }, '3.10'],
  [{ 'setup.cfg': '[options]\npython_requires = >=3.9.2, <3.12' }, '3.11'],
  [
    { 'setup.py': '["Programming Language :: Python :: 3.9", "Programming Language :: Python :: 3.10"]' },
    '3.10',
  ],
  [{ 'setup.py': '["Programming Language :: Python :: 3.6"]' }, '3.9'],
])('chooses a Python for %j', (files, version) => {
  expect(bestPython(files)).toBe(version);
});

it('refuses a project that needs a Python out of range', () => {
  expect(() => bestPython({ 'setup.py': 'setup(python_requires="<3")' })).toThrow('needs Python <3');
});

it.each([
  ['v1.2.3', '1.2.3'],
  ['pkg-2.0rc1', '2.0rc1'],
  ['release_1_4', '1.4'],
  ['v7', '7'],
  ['nightly', '0.0.0'],
  [undefined, '0.0.0'],
])('reads the tag %s as version %s', (tag, version) => {
  expect(versionOfTag(tag)).toBe(version);
});

it('gives PKG-INFO only to a build that reads its version there', () => {
  const release = (tool: string) =>
    sourceToBuild(projectOf({ 'pyproject.toml': `build-system.requires = ["${tool}"]` }), '1.5').get(
      'PKG-INFO',
    );
  expect(release('setuptools-git-versioning>=2')?.bytes.toString()).toContain('\nVersion: 1.5\n');
  expect(release('hatchling')).toBeUndefined();
});
