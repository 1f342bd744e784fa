import { expect, test } from 'vitest';
import { planPreload } from '../../../../extractors/python/fork/preload.js';
import type { PythonEnvironment } from '../../../../extractors/python/settings/schema.js';
import { treeOf } from '../../../support/git-fixtures.js';

const settings = { import_roots: ['src'], pytest: { paths: ['tests'], cwd: '.', ini: {} } };

function plan(files: Record<string, string>, lock = '') {
  const source = treeOf({
    'src/shop/__init__.py': 'from numpy.linalg import norm\ndef plot():\n    import matplotlib\n',
    'docs/conf.py': 'import sphinx\n',
    'tests/helpers.py': '',
    'tests/test_shop.py': 'import shop\nimport helpers\nimport yaml\n',
    ...files,
  });
  const probe = treeOf({ 'probe/featcarve_probe/__init__.py': '', 'probe/featcarve_probe/startup.py': '' });
  return planPreload(source, { settings, lock } as PythonEnvironment, probe);
}

test('what the tests import when they load is preloaded, and nothing of the project', () => {
  expect(plan({})).toEqual({
    modules: ['pytest', 'pdb', 'unittest', 'featcarve_probe', 'numpy.linalg.norm', 'yaml'],
    plugins: true,
    project: ['shop', 'helpers', 'test_shop'],
  });
});

test.each([
  'from gevent import monkey\nmonkey.patch_all()\n',
  'import os\nos.environ["BACKEND"] = "none"\n',
  'import os\nif True:\n    os.environ.setdefault("BACKEND", "none")\n',
  'def pytest_configure():\n    sys.modules["yaml"] = None\n',
])('a suite that prepares for its imports gets only the runner: %j', (conftest) => {
  expect(plan({ 'tests/conftest.py': conftest })).toMatchObject({ plugins: false });
  expect(plan({ 'conftest.py': conftest }).modules).not.toContain('yaml');
});

test('so does the suite of pytest itself', () => {
  expect(plan({ 'src/pytest/__init__.py': '' })).toMatchObject({ plugins: false });
});

test.each([
  'def test_it():\n    os.environ["A"] = "1"\n',
  'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
  'IS_CI = os.environ["CI"] == "1"\n',
])('this prepares nothing: %j', (conftest) => {
  expect(plan({ 'tests/conftest.py': conftest }).modules).toContain('yaml');
});

test('a plugin that sets variables prepares for imports too', () => {
  expect(plan({}, 'pytest-env==1.1\n').plugins).toBe(false);
});
