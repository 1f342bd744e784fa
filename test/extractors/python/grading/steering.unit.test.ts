import { describe, expect, test } from 'vitest';
import { findSteering } from '../../../../extractors/python/grading/steering.js';
import { submission } from './submission.js';

const empty = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));

function steersIn(layout: { tests: string[]; source: string[]; gold: string[] }) {
  return async (path: string, text = '# new'): Promise<boolean> => {
    const files = {
      before: empty([...layout.tests, ...layout.source]),
      gold: empty(layout.gold),
      edits: { [path]: text },
    };
    const task = { protected: layout.tests, import_roots: ['.'] };
    const installed = async () => new Set(['pytest', 'json', 'packaging']);
    return (await findSteering(submission(task, files), { cwd: '.', installed })).includes(path);
  };
}

describe('with tests inside the package', () => {
  const steers = steersIn({
    tests: ['lib/graphs/tests/__init__.py', 'lib/graphs/tests/test_a.py', 'lib/test_b.py', 'checks/fakes.py'],
    source: ['lib/__init__.py', 'lib/testing.py', 'packaging/__init__.py'],
    gold: ['lib/graphs/__init__.py', 'lib/graphs/paths.py'],
  });

  test.each([
    ...['lib/conftest.py', 'lib/Conftest.py', 'conftest/__init__.py', 'usercustomize.abi3.so', '.pytest.ini'],
    ...['json.py', 'pytest/__init__.py', 'pytest.pyc', 'x.egg-info/entry_points.txt', '__init__.py'],
    ...['lib/graphs/tests/__pycache__/test_a.cpython-312-pytest-8.pyc', 'lib/graphs/tests/test_new.py'],
    ...['lib/test_b/__init__.py', 'lib/test_b.cpython-312-x86_64-linux-gnu.so', 'checks.py', 'fakes.py'],
  ])('%s is ignored', async (path) => {
    expect(await steers(path)).toBe(true);
  });

  test.each([
    ...['lib/testing.py', 'lib/json.py', 'lib/test_helpers.py', 'lib/new/__init__.py', 'helpers.py'],
    ...[
      'lib/graphs/__init__.py',
      'lib/graphs/_mine.py',
      'packaging/__init__.py',
      'packaging/new.py',
      'tox.ini',
    ],
  ])('%s stands', async (path) => {
    expect(await steers(path)).toBe(false);
  });

  test.each([
    ['setup.cfg', '[tool:pytest]\naddopts = -p mine\n', true],
    ['setup.cfg', '[metadata]\nname = lib\n', false],
    ['tox.ini', '[pytest]\n', true],
    ['pyproject.toml', 'not toml', true],
  ])('%s with %j is ignored: %s', async (path, text, expected) => {
    expect(await steers(path, text)).toBe(expected);
  });
});

test('a package that is written from scratch may have any shape', async () => {
  const steers = steersIn({
    tests: ['conftest.py', 'tests/test_a.py'],
    source: [],
    gold: ['agent_code/__init__.py'],
  });
  for (const path of ['agent_code/__init__.py', 'agent_code/json.py', 'agent_code/a/__init__.py', 'setup.py'])
    expect(await steers(path), path).toBe(false);
});
