import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import { fileOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import { ancestors } from '../../shared/edit/folders.js';

export type Role = 'source' | 'test' | 'other';

export type ModuleFolders = Readonly<Record<string, string>>;

export interface SourceLayout {
  importRoots: readonly string[];
  /** The packages whose folders have other names: each one's folder, by its dotted name. */
  moduleFolders?: ModuleFolders | undefined;
  /** The tests that pytest collected. */
  tests: readonly TestId[];
  /** Files in which the trace saw code run. */
  ranFiles: ReadonlySet<string>;
}

const TEST_FILE = /^(test_.*|.*_test|tests|conftest)\.py$/;
const TEST_FOLDER = /^(.*[_-])?(tests?|testing|specs?)([_-].*)?$/i;
const PLAIN_TEST_FOLDER = /^tests?$/i;
const NOT_SHIPPED =
  /^(\..*|docs?|examples?|samples?|demos?|bench(marks?)?|scripts?|tools?|misc|ci|build|(setup|noxfile|tasks|versioneer)\.py)$/;

/** Decides by what a file does, not by its name alone: a library may well ship a `testing` package. */
export function assignRoles(paths: Iterable<string>, layout: SourceLayout): (file: string) => Role {
  const files = new Set(paths);
  const withTests = new Set(layout.tests.filter((test) => !isDoctest(test)).map(fileOfTest));
  const foldersWithTests = new Set([...withTests].map((file) => posix.dirname(file)));
  const testFolders = findTestFolders(files, withTests, layout);
  const renamed = Object.values(layout.moduleFolders ?? {});
  const roots = layout.importRoots.toSorted((a, b) => b.length - a.length);
  const unitOf = (file: string): string | undefined => {
    const root = roots.find((candidate) => isInside(file, candidate));
    return root && posix.join(root, posix.relative(root, file).split('/', 1)[0] ?? '');
  };
  const ranUnits = new Set([...layout.ranFiles].map(unitOf));

  return (file) => {
    if (withTests.has(file) || ancestors(file).some((folder) => testFolders.has(folder))) return 'test';
    const name = posix.basename(file);
    // A module that is named like a test and runs is the library's own, unless it lies among tests.
    const isShipped = layout.ranFiles.has(file) && !foldersWithTests.has(posix.dirname(file));
    if (name === 'conftest.py' || (TEST_FILE.test(name) && !isShipped)) return 'test';
    if (isMigration(file, files)) return 'other';
    if (renamed.some((folder) => folder !== '.' && isInside(file, folder))) return 'source';
    // A project whose own folder is its package has its `setup.py` and its docs in there too.
    const unit = unitOf(file) ?? (renamed.includes('.') ? file.split('/', 1)[0] : undefined);
    const isImportable = unit !== undefined && /^[\p{L}_][\p{L}\d_]*(\.py)?$/u.test(posix.basename(unit));
    return isImportable && (ranUnits.has(unit) || !NOT_SHIPPED.test(posix.basename(unit)))
      ? 'source'
      : 'other';
  };
}

/** The folders that are named like test folders and hold tests, unless the trace shows them to be source. */
function findTestFolders(
  files: ReadonlySet<string>,
  withTests: ReadonlySet<string>,
  layout: SourceLayout,
): Set<string> {
  const namedAsTests = [...files].filter((path) => /^test_.*\.py$/.test(posix.basename(path)));
  const suspects = unique([...withTests, ...namedAsTests].flatMap(ancestors)).filter((folder) =>
    TEST_FOLDER.test(posix.basename(folder)),
  );
  const isPlain = (folder: string): boolean => PLAIN_TEST_FOLDER.test(posix.basename(folder));
  const liesApart = (file: string): boolean => ancestors(file).some(isPlain);
  const ranCode = [...layout.ranFiles].filter(
    (file) => !withTests.has(file) && posix.basename(file) !== 'conftest.py' && !liesApart(file),
  );

  function isCode(folder: string): boolean {
    if (Object.values(layout.moduleFolders ?? {}).includes(folder)) return true;
    const ranHere = ranCode.filter((file) => isInside(file, folder));
    if (ranHere.length === 0) return false;
    // A folder that keeps its tests in a subfolder of their own is a package.
    if ([...withTests].every((file) => !isInside(file, folder) || liesApart(file))) return true;
    const isTopLevel = layout.importRoots.includes(posix.dirname(folder));
    return isTopLevel && files.has(`${folder}/__init__.py`) && ranHere.length === ranCode.length;
  }
  return new Set(suspects.filter((folder) => !isCode(folder)));
}

/** A step in a database's history, as Django and Alembic keep them. Nobody asks for one as a feature. */
export function isMigration(file: string, files: ReadonlySet<string>): boolean {
  const { dir, base } = posix.parse(file);
  if (posix.basename(dir) === 'migrations' && /^\d/.test(base)) return true;
  const home = posix.basename(dir) === 'versions' ? posix.dirname(dir) : dir;
  return files.has(posix.join(home, 'script.py.mako')) && (home !== dir || base === 'env.py');
}

export function isInside(file: string, folder: string): boolean {
  return folder === '.' || file.startsWith(`${folder}/`);
}

/** pytest names a doctest after its module, or after its text file. */
export function isDoctest(test: TestId): boolean {
  const [file = '', name = ''] = test.split('::');
  const stem =
    posix.basename(file) === '__init__.py' ? posix.basename(posix.dirname(file)) : posix.parse(file).name;
  const plain = name.split('[', 1)[0] ?? '';
  return plain.includes('.') || (plain === stem && !TEST_FILE.test(posix.basename(file)));
}
