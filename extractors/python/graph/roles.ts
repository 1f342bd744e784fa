import { posix } from 'node:path';
import { fileOfTest, type TestId } from '../../test-run.js';

export type Role = 'source' | 'test' | 'other';

export interface Layout {
  importRoots: readonly string[];
  /** The tests that pytest collected. */
  tests: readonly TestId[];
  /** Files in which the trace saw code run. */
  ranFiles: ReadonlySet<string>;
}

const TEST_FILE = /^(test_.*|.*_test|tests|conftest)\.py$/;
const TEST_FOLDER = /^(.*[_-])?(tests?|testing|specs?)([_-].*)?$/i;
const NOT_SHIPPED =
  /^(\..*|docs?|examples?|samples?|demos?|bench(marks?)?|scripts?|tools?|misc|ci|build|(setup|noxfile|tasks|versioneer)\.py)$/;

/** Decides by what a file does, not by its name alone: a library may well ship a `testing` package. */
export function assignRoles(paths: Iterable<string>, layout: Layout): (file: string) => Role {
  const withTests = new Set(layout.tests.filter((test) => !isDoctest(test)).map(fileOfTest));
  const namedAsTests = [...paths].filter((path) => /^test_.*\.py$/.test(posix.basename(path)));
  const testFolders = new Set(
    [...withTests, ...namedAsTests]
      .flatMap(ancestors)
      .filter((folder) => TEST_FOLDER.test(posix.basename(folder))),
  );
  const roots = layout.importRoots.toSorted((a, b) => b.length - a.length);
  const unitOf = (file: string): string | undefined => {
    const root = roots.find((candidate) => candidate === '.' || file.startsWith(`${candidate}/`));
    return root && posix.join(root, posix.relative(root, file).split('/', 1)[0] ?? '');
  };
  const ranUnits = new Set([...layout.ranFiles].map(unitOf));

  return (file) => {
    if (withTests.has(file) || ancestors(file).some((folder) => testFolders.has(folder))) return 'test';
    const name = posix.basename(file);
    if (name === 'conftest.py' || (TEST_FILE.test(name) && !layout.ranFiles.has(file))) return 'test';
    const unit = unitOf(file);
    const isImportable = unit !== undefined && /^[\p{L}_][\p{L}\d_]*(\.py)?$/u.test(posix.basename(unit));
    return isImportable && (ranUnits.has(unit) || !NOT_SHIPPED.test(posix.basename(unit)))
      ? 'source'
      : 'other';
  };
}

/** pytest names a doctest after its module, or after its text file. */
export function isDoctest(test: TestId): boolean {
  const [file = '', name = ''] = test.split('::');
  const stem =
    posix.basename(file) === '__init__.py' ? posix.basename(posix.dirname(file)) : posix.parse(file).name;
  const plain = name.split('[', 1)[0] ?? '';
  return plain.includes('.') || (plain === stem && !TEST_FILE.test(posix.basename(file)));
}

/** The folders above a file, nearest first, without the root. */
export function ancestors(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === '.' ? [] : [folder, ...ancestors(folder)];
}
