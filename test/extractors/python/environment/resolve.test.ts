import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { openEnvironment } from '../../../../extractors/python/environment/open.js';
import { resolveEnvironment } from '../../../../extractors/python/environment/resolve.js';
import { pytestRunner } from '../../../../extractors/python/pytest/runner.js';
import type { PythonOverrides } from '../../../../extractors/python/settings/schema.js';
import { writeTree } from '../../../../tree/disk.js';
import { describeFlavour, openForTest } from '../../../runtime/setup.js';
import { newFolder } from '../../../support/cli.js';
import { type Files, treeOf } from '../../../support/git-fixtures.js';
import { type PackageIndex, startIndex } from './package-index.js';

let index: PackageIndex;

beforeAll(async () => {
  index = await startIndex();
  const unbuildable = newFolder();
  await writeTree(unbuildable, treeOf({ 'rusty-1.0/setup.py': 'raise RuntimeError("no compiler")' }));
  await execa('tar', ['czf', join(index.folder, 'rusty-1.0.tar.gz'), 'rusty-1.0'], { cwd: unbuildable });
  await Promise.all([
    index.publish({ name: 'spring', version: '1.0', day: '2024-01-01', files: { 'spring.py': '' } }),
    index.publish({ name: 'spring', version: '2.0', day: '2026-01-01', files: { 'spring.py': '' } }),
    index.publish({ name: 'late', version: '1.0', day: '2026-01-01', files: { 'late.py': '' } }),
    index.publish({ name: 'coil', version: '1.0', requires: ['unpublished'], files: { 'coil.py': '' } }),
    index.publish({ name: 'core', version: '9.0', files: { 'core/__init__.py': 'HOME = "index"' } }),
    index.publish({ name: 'addon', version: '1.0', requires: ['core'], files: { 'addon.py': '' } }),
  ]);
  return index.close;
});

beforeEach(() => {
  index.asked.clear();
  vi.stubEnv('PIP_CONFIG_FILE', '/dev/null');
  vi.stubEnv('PIP_INDEX_URL', index.datedUrl);
  for (const name of ['PIP_EXTRA_INDEX_URL', 'UV_EXTRA_INDEX_URL', 'UV_INDEX', 'FEATCARVE_UV'])
    vi.stubEnv(name, undefined);
});

let projects = 0;

async function resolve(files: Files, overrides: PythonOverrides = {}) {
  const runtime = await openForTest();
  const tree = treeOf(files);
  const warnings: string[] = [];
  const warn = (message: string) => void warnings.push(message);
  const request = { tree, name: `project${projects++}`, tag: undefined, day: '2025-06-01', overrides, warn };
  const record = await resolveEnvironment(runtime, request);
  const outcomes = async () => {
    const { environment } = await openEnvironment(runtime, record, { source: tree, warn });
    const run = await pytestRunner(environment, record).run(tree, {
      limits: { runSeconds: 120, testSeconds: 60 },
    });
    return run.results.size > 0 ? [...run.results.values()].map(({ outcome }) => outcome) : run.log;
  };
  return { ...record, warnings, outcomes };
}

const needing = (...names: string[]) => ({ 'test_it.py': '', 'requirements.txt': names.join('\n') });
const packageOf = (name: string, rest = '') =>
  `[build-system]\nrequires=["setuptools"]\nbuild-backend="setuptools.build_meta"\n[project]\nname="${name}"\nversion="1"\n${rest}`;

describeFlavour('plain', () => {
  describe.each(['uv', 'pip'])('with %s', (installer) => {
    beforeEach(() => void vi.stubEnv('FEATCARVE_UV', installer === 'pip' ? '0' : undefined));

    it("takes the versions of the commit's day, and later ones only where there is no other", async () => {
      const { lock, warnings } = await resolve(needing('spring', 'late'));
      expect(lock).toMatch(/^late==1\.0$.*^spring==1\.0$/ms);
      expect(warnings).toEqual([expect.stringContaining('others are used for late:')]);
    });

    it("takes today's where the index has no dates", async () => {
      vi.stubEnv('PIP_INDEX_URL', index.url);
      expect((await resolve(needing('spring'))).lock).toContain('spring==2.0');
    });

    it('gives up only the stale pin, and the packages that no test needs and that do not install', async () => {
      const { lock, warnings } = await resolve({
        ...needing('spring', 'late', 'rusty'),
        'requirements-test.txt': 'unpublished',
        'poetry.lock': '[[package]]\nname="late"\nversion="0.1"\n[[package]]\nname="spring"\nversion="1.0"',
      });
      expect(lock).toMatch(/^late==1\.0$.*^spring==1\.0$/ms);
      expect(warnings.sort()).toEqual([
        expect.stringMatching(
          /^The versions in poetry.lock could not be installed, so others are used for late:/,
        ),
        expect.stringMatching(/^rusty could not be installed, and is left out/),
        expect.stringMatching(/^unpublished could not be installed, and is left out/),
      ]);
    });

    it('is cured by the entry that its failure names', async () => {
      const { cure } = await resolve(needing('coil')).catch((error) => error);
      expect(cure.overrides).toEqual({ without: ['unpublished'] });
      expect((await resolve(needing('coil'), cure.overrides)).lock).toContain('coil==1.0');
    });
  });

  const core = {
    'libs/core/pyproject.toml': packageOf('core'),
    'libs/core/src/core/__init__.py': 'HOME = "tree"',
  };
  const test = { 'app/tests/test_it.py': 'import core\ndef test_it():\n    assert core.HOME == "tree"' };

  it.each<[string, Files]>([
    [
      'a uv workspace',
      {
        'pyproject.toml': '[tool.uv.workspace]\nmembers=["app", "libs/*"]',
        'app/pyproject.toml': '[project]\nname="app"\nversion="1"\ndependencies=["core"]',
      },
    ],
    [
      'a Poetry path',
      {
        'app/pyproject.toml':
          '[tool.poetry]\npackage-mode=false\n[tool.poetry.dependencies]\ncore={path="../libs/core"}',
      },
    ],
    ['a line of requirements', { 'app/requirements.txt': '-e ../libs/core' }],
  ])('takes a sibling from the tree, and asks no index for it, in %s', async (_, files) => {
    const { settings, outcomes } = await resolve({ ...core, ...test, ...files });
    expect(settings.pytest.cwd).toBe('app');
    expect(await outcomes()).toEqual(['passed']);
    expect([...index.asked]).not.toContain('core');
  });

  it('does not let the released copy that a dependency brings stand in for a sibling', async () => {
    const indirect =
      'import importlib\ndef test_it():\n    assert importlib.import_module("core").HOME == "tree"';
    const { lock, outcomes } = await resolve({
      ...core,
      'requirements.txt': 'addon',
      'tests/test_it.py': indirect,
    });
    expect(lock).not.toContain('core');
    expect(await outcomes()).toEqual(['passed']);
  });

  it('finds a sibling that the tests import, in a folder of its own name', async () => {
    const { outcomes } = await resolve({
      'core/pyproject.toml': packageOf('core'),
      'core/src/core/__init__.py': 'HOME = "tree"',
      'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths=["tests"]',
      'tests/test_it.py': test['app/tests/test_it.py'],
    });
    expect(await outcomes()).toEqual(['passed']);
  });

  it('imports a package whose folder has another name', async () => {
    const { settings, outcomes } = await resolve({
      'pyproject.toml': packageOf(
        'shop',
        '[tool.setuptools]\npackages=["shop"]\npackage-dir={shop="source"}',
      ),
      'source/__init__.py': '',
      'source/prices.py': 'VAT = 20',
      'tests/test_it.py': 'from shop.prices import VAT\ndef test_it():\n    assert VAT == 20',
    });
    expect(settings.module_folders).toEqual({ shop: 'source' });
    expect(await outcomes()).toEqual(['passed']);
  });

  it("shows a plugin the project's own settings file", async () => {
    const { outcomes } = await resolve({
      'pyproject.toml': '[tool.pytest.ini_options]\n[tool.greeting]\nword="hello"',
      'conftest.py':
        'def pytest_configure(config):\n    config.settings = (config.inipath.read_text(), config.rootpath)',
      'test_it.py': `def test_it(pytestconfig):
    text, root = pytestconfig.settings
    assert "hello" in text and (root / "test_it.py").exists()`,
    });
    expect(await outcomes()).toEqual(['passed']);
  });
});
