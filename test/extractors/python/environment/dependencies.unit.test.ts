import { describe, expect, it } from 'vitest';
import { pythonCi } from '../../../../extractors/python/environment/ci/conventions.js';
import { declaredGroups } from '../../../../extractors/python/environment/dependencies/groups.js';
import { automationGroups } from '../../../../extractors/python/environment/dependencies/install-commands.js';
import { readProjectLock } from '../../../../extractors/python/environment/dependencies/lock-files.js';
import { importedInstallers } from '../../../../extractors/python/environment/dependencies/package-names.js';
import { poetryRanges } from '../../../../extractors/python/environment/dependencies/poetry.js';
import { selectDependencies } from '../../../../extractors/python/environment/dependencies/select.js';
import { importedModules } from '../../../../extractors/python/environment/project/imports.js';
import { readProject } from '../../../../extractors/python/environment/project/project.js';
import { readCi } from '../../../../extractors/shared/ci/project-ci.js';
import { type Files, treeOf } from '../../../support/git-fixtures.js';

function select(files: Files, metadata?: string) {
  const project = readProject(treeOf(files));
  const imports = importedModules(project.tree, ['test_it.py']);
  const subject = { name: 'own', folder: '.', built: metadata !== undefined, isTested: true, imports };
  const inCi = automationGroups(project, readCi(project, pythonCi));
  return selectDependencies([...declaredGroups(project, metadata, '3.12'), ...inCi], subject);
}

const ci = (...lines: string[]) => ({
  '.github/workflows/ci.yml': JSON.stringify({ jobs: { test: { steps: lines.map((run) => ({ run })) } } }),
});
const toml = (text: string) => ({ 'pyproject.toml': text });

describe('the packages that tests get', () => {
  it.each<[string, Files, string[]]>([
    [
      'the test extra, not the others',
      toml(
        '[project]\ndependencies=["a"]\n[project.optional-dependencies]\ntests=["b"]\ndev=["c"]\ndocs=["d"]',
      ),
      ['a', 'b'],
    ],
    [
      'an extra that names other extras, in a circle',
      toml('[project.optional-dependencies]\ntest=["Own[cli]"]\ncli=["a", "own[test]"]'),
      ['a'],
    ],
    [
      'a dependency group with an include',
      toml('[dependency-groups]\nTest=["a", {include-group="base"}]\nbase=["b"]\nlint=["c"]'),
      ['a', 'b'],
    ],
    [
      'the development group less its tools, where there is no test group',
      toml('[dependency-groups]\ndev=["a", "ruff", "Sphinx>=7", "pip", "types-six"]'),
      ['a'],
    ],
    [
      'a package of any group that the tests import',
      { ...toml('[dependency-groups]\ntest=["a"]\nx=["PyYAML", "b"]'), 'test_it.py': 'import os, yaml' },
      ['a', 'PyYAML'],
    ],
    [
      'Poetry',
      toml(
        '[tool.poetry.dependencies]\npython="^3.9"\na="^1.2"\nb={version="*", optional=true}\n' +
          '[tool.poetry.group.test.dependencies]\nc={version="~2.1", extras=["x"], python="<3.11"}',
      ),
      ['a>=1.2,<2', 'c[x]>=2.1,<2.2 ; (python_version < "3.11")'],
    ],
    ['no server that only a deployment runs', { 'requirements.txt': 'a\nuWSGI==2.0' }, ['a']],
    ['PDM', toml('[tool.pdm.dev-dependencies]\ntest=["a"]\ndoc=["b"]'), ['a']],
    ['Hatch', toml('[tool.hatch.envs.hatch-test]\nextra-dependencies=["a"]'), ['a', 'pytest-mock']],
    ['hatch.toml', { 'hatch.toml': '[envs.default]\ndependencies=["a"]' }, ['a']],
    ['a Pipfile', { Pipfile: '[packages]\na="*"\n[dev-packages]\nb=">=2"\nblack="*"' }, ['a', 'b>=2']],
    [
      'a broken Pipfile beside old line ends',
      { Pipfile: '[packages', 'requirements.txt': 'a\rb' },
      ['a', 'b'],
    ],
    ['setup.py', { 'setup.py': 'setup(tests_require=["a>=1",\n \'b\'])' }, ['a>=1', 'b']],
    ['setup.cfg', { 'setup.cfg': '[options]\ninstall_requires =\n  a\ntests_require =\n  b' }, ['a', 'b']],
    [
      "tox's default environment, for this Python",
      {
        'tox.ini':
          '[base]\ndeps = a\n[testenv]\ndeps =\n {[base]deps}\n py{39,312}: b\n py39: c\n !py39: d\n lint: e\n -r more.txt',
        'more.txt': 'f',
      },
      ['a', 'b', 'd', 'f'],
    ],
    [
      'requirements files, without their hashes and index options',
      {
        'requirements.txt': '--index-url https://example.invalid\na==1 \\\n  --hash=sha256:00\n',
        'requirements/test.txt': '-r ../shared.txt\n-e .\nb  # why\n',
        'requirements/docs.txt': 'c',
        'shared.txt': 'd',
      },
      ['a==1', 'd', 'b'],
    ],
    [
      'a requirements file from PowerShell',
      { 'requirements-dev.txt': Buffer.from('\uFEFFa==1\r\nb\r\n', 'utf16le') },
      ['a==1', 'b'],
    ],
    [
      'what CI installs, if the tests import it',
      {
        ...ci('python -m pip install -U pip "mock>=4" other -r a.txt && flake8'),
        'noxfile.py': 'session.install("pytest", "freezegun")',
        'test_it.py': 'import mock, flake8, undeclared\nfrom freezegun import api',
      },
      ['mock', 'freezegun'],
    ],
    [
      "the extras and groups of CI's test job",
      {
        ...toml('[project.optional-dependencies]\nall=["a"]\nx=["b"]\n[dependency-groups]\nchecks=["c"]'),
        ...ci('uv sync --no-dev --group checks --extra all', 'uv run --no-sync pytest'),
      },
      ['a', 'c'],
    ],
    [
      'a condition inside a substitution of tox',
      {
        'tox.ini':
          '[latest]\ndeps = https://example.invalid/a.zip\n[testenv]\ndeps =\n b\n latest: {[latest]deps}',
      },
      ['b'],
    ],
  ])('%s', (_, files, packages) => {
    const selection = select(files);
    expect([...selection.packages, ...selection.optional]).toEqual(packages);
  });

  it('prefers built metadata to the files', () => {
    const metadata =
      'Requires-Dist: a\nRequires-Dist: b; extra == "test"\nRequires-Dist: c; extra == "docs"\n';
    expect(select({ 'requirements.txt': 'd' }, metadata).packages).toEqual(['a', 'b']);
  });

  it('keeps constraints and other folders apart', () => {
    expect(select({ 'test-requirements.txt': '-c pins.txt\n-e ./plugins/x', 'pins.txt': 'a==1' })).toEqual({
      packages: [],
      optional: [],
      runtime: [],
      constraints: ['a==1'],
      paths: [],
      folders: [{ path: 'plugins/x', extras: [] }],
    });
  });

  it.each([
    'pip install --group tests',
    'pip install -r tests',
    'pip install --an-option-of-next-year tests',
    'pip install -U --target tests',
    'uv pip install --python tests',
    'uv sync --extra tests',
    `pip install $PACKAGES \${{ secrets.NAME }}`,
    'pip install ./tests tests/ tests.whl',
    'echo pip install tests',
    '# pip install tests',
  ])('takes no package from: %s', (line) => {
    const { packages, optional } = select({ ...ci(line, 'pytest'), 'test_it.py': 'import tests' });
    expect([...packages, ...optional]).toEqual([]);
  });
});

it.each([
  ['import pkg_resources', ['setuptools<80.9']],
  ['try:\n from importlib import metadata\nexcept ImportError:\n import pkg_resources', []],
])('wants setuptools only where it is the one way: %j', (code, installers) => {
  expect(importedInstallers(importedModules(treeOf({ 'a.py': code }), ['a.py']))).toEqual(installers);
});

it.each([
  ['^0.2.3', [['>=0.2.3', '<0.3']]],
  ['^0.0', [['>=0.0', '<0.1']]],
  ['~1', [['>=1', '<2']]],
  ['1.2.*', [['==1.2.*']]],
  [
    '>= 1, < 2 || ^3',
    [
      ['>=1', '<2'],
      ['>=3', '<4'],
    ],
  ],
])("translates Poetry's %s", (constraint, ranges) => {
  expect(poetryRanges(constraint)).toEqual(ranges);
});

it("takes pins from the project's lock file, one for each range of Pythons", () => {
  const entry = (name: string, version: string, rest: string) =>
    `[[package]]\nname="${name}"\nversion="${version}"\n${rest}\n`;
  const registry = 'source={registry="r"}';
  const lock = [
    entry('own', '1', 'source={editable="."}'),
    entry('A_b', '2', registry),
    entry('c', '3', `${registry}\nresolution-markers=["python_version < '3.10'"]`),
    entry('c', '4', `${registry}\nresolution-markers=["python_version >= '3.10'"]`),
  ];
  expect(readProjectLock(readProject(treeOf({ 'uv.lock': lock.join('') })))?.constraints).toEqual([
    'a-b==2',
    "c==3 ; (python_version < '3.10')",
    "c==4 ; (python_version >= '3.10')",
  ]);
});

it.each<[string, string]>([
  [
    'Pipfile.lock',
    '{"default": {"A": {"version": "==1"}, "own": {"path": "."}}, "develop": {"b": {"version": "==2"}}}',
  ],
  [
    'pylock.toml',
    '[[packages]]\nname="a"\nversion="1"\n[[packages]]\nname="b"\nversion="2"\n[[packages]]\nname="own"\ndirectory={path="."}',
  ],
])('takes pins from %s', (file, text) => {
  expect(readProjectLock(readProject(treeOf({ [file]: text })))?.constraints.sort()).toEqual([
    'a==1',
    'b==2',
  ]);
});

it('names a lock file that it cannot read', () => {
  expect(() => readProjectLock(readProject(treeOf({ 'Pipfile.lock': '<<<<<<< HEAD' })))).toThrow(
    'Pipfile.lock is not a valid lock file',
  );
});
