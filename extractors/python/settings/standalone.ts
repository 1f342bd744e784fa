import { textFile } from '../../../tree/tree.js';
import type { PythonEnvironment } from './schema.js';

/** The same packages, for a workspace that has nothing of the repository: not its layout, its generated files or its set-up. */
export function standaloneEnvironment({ settings, ...record }: PythonEnvironment): PythonEnvironment {
  const { testpaths: _, pythonpath: __, ...ini } = settings.pytest.ini;
  const args = settings.pytest.args.filter((argument) => !argument.startsWith('--doctest-modules'));
  return {
    ...record,
    // A sandbox has folders only for files, and the workspace may have none.
    generated: new Map([['.keep', textFile('')]]),
    settings: {
      ...settings,
      setup: undefined,
      overrides: { ...settings.overrides, setup: undefined },
      import_roots: ['.'],
      module_folders: undefined,
      pytest: { cwd: '.', paths: ['.'], args, ini },
    },
  };
}

/** A sentence on what a solution may import. */
export function describeEnvironment({ settings, lock }: PythonEnvironment): string {
  const packages = lock.split('\n').flatMap((line) => /^[\w.-]+(?===| @)/.exec(line) ?? []);
  const version = settings.python.split('.').slice(0, 2).join('.');
  return `It runs on Python ${version}, with the standard library and these packages: ${packages.join(', ')}.`;
}
