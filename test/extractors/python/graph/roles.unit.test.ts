import { describe, expect, test } from 'vitest';
import { extractStandalone } from '../../../../extractors/python/edit/standalone.js';
import { moduleName } from '../../../../extractors/python/graph/outline.js';
import { linkModules } from '../../../../extractors/python/graph/project.js';
import { assignRoles, type SourceLayout } from '../../../../extractors/python/graph/roles.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { projectOf } from '../edit/project.js';

/** Each line is a file's role and its path, then `ran` if code in it ran, or `tests` if pytest found some there. */
function expectRoles(listing: string, layout: Partial<SourceLayout> = {}) {
  const rows = listing
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/ +/) as [string, string, string?]);
  const pathsOf = (keep: (mark?: string) => boolean) =>
    rows.filter((row) => keep(row[2])).map((row) => row[1]);
  const roleOf = assignRoles(
    pathsOf(() => true),
    {
      importRoots: ['.'],
      tests: pathsOf((mark) => mark === 'tests').map((file) => `${file}::test_it`),
      ranFiles: new Set(pathsOf((mark) => mark !== undefined)),
      ...layout,
    },
  );
  expect(rows.map(([, path]) => [roleOf(path), path])).toEqual(rows.map((row) => row.slice(0, 2)));
}

describe.each(['pytest_testmon', 'test_runner', 'specs', 'testing', 'tools', 'scripts'])(
  'a package called %s',
  (name) => {
    test('with its tests beside it', () => {
      expectRoles(`
      source ${name}/__init__.py
      source ${name}/core.py ran
      source ${name}/test_case.py ran
      source ${name}/unused.py
      test tests/helpers.py ran
      test tests/test_core.py tests`);
    });

    test('with its tests in a folder inside it', () => {
      expectRoles(`
      source other/core.py ran
      source ${name}/core.py ran
      test ${name}/tests/helpers.py ran
      test ${name}/tests/test_core.py tests`);
    });

    test('with its tests among its modules', () => {
      expectRoles(`
      source ${name}/__init__.py
      source ${name}/core.py ran
      test ${name}/conftest.py ran
      test ${name}/test_core.py tests`);
    });
  },
);

test.each(['tests', 'testing', 'specs', 'integration_tests', 'shop/testing'])(
  'the helpers in %s stay with the tests',
  (name) => {
    expectRoles(`
    source shop/core.py ran
    test ${name}/__init__.py
    test ${name}/helpers.py ran
    test ${name}/test_api/test_core.py tests`);
  },
);

test('helpers are no source, even if the tests ran nothing else', () => {
  expectRoles(`
    test tests/__init__.py
    test tests/helpers.py ran
    test tests/test_core.py tests`);
});

test('an application has tests in its apps, and migrations that are no feature', () => {
  expectRoles(`
    source polls/views.py ran
    test polls/tests.py tests
    test votes/tests.py
    other polls/migrations/0001_initial.py ran
    source store/migrations/planner.py ran
    source store/versions/first.py
    source history/script.py.mako
    other history/env.py ran
    other history/versions/ab12_add_users.py ran`);
});

describe('a package whose folder has another name', () => {
  test.each(['lib', 'my-code', 'testing', 'scripts'])('is source in %s', (folder) => {
    expectRoles(
      `source ${folder}/core.py
       test ${folder}/test_core.py tests
       other setup.py`,
      { moduleFolders: { shop: folder }, importRoots: ['.featcarve/imports'] },
    );
  });

  test.each(['lib', '.'])('is imported, named and moved by its own name from %s', (folder) => {
    const at = (file: string) => (folder === '.' ? file : `${folder}/${file}`);
    const tree = treeOf({
      [at('__init__.py')]: 'from shop.prices import total\n',
      [at('prices.py')]: 'def total():\n    return 1\n',
      'tests/test_it.py': 'import shop\n\n\ndef test_it():\n    assert shop.total()\n',
    });
    const { namespaces, roleOf } = projectOf(tree);
    const project = linkModules({
      modules: new Map([...namespaces].map(([path, { module }]) => [path, module])),
      paths: [...tree.keys()],
      importRoots: ['.featcarve/imports'],
      moduleFolders: { shop: folder },
      roleOf,
    });
    expect(project.edges).toMatchObject([
      { from: 'tests/test_it.py::test_it', to: `${at('prices.py')}::total` },
    ]);
    expect(['__init__.py', 'prices.py'].map((file) => moduleName(project, at(file)))).toEqual([
      'shop',
      'shop.prices',
    ]);
    const moved = extractStandalone(project, tree, new Set(project.symbols.keys()));
    expect(moved.status === 'moved' && [...moved.tree.keys()].sort()).toEqual([
      'agent_code/__init__.py',
      'agent_code/prices.py',
      'tests/test_it.py',
    ]);
  });
});

test('a module that is named like a test and lies among tests supports them', () => {
  expectRoles(`
    source shop/core.py ran
    test shop/core_test.py tests
    test shop/test_components.py ran`);
});
