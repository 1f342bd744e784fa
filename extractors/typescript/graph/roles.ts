import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { TracedSuite } from '../../seam/project.js';
import { isCode, isDeclarationFile } from '../syntax/parse.js';

export type Role = 'source' | 'test' | 'other';

const TEST_FOLDER = /(^|\/)(tests?|__(tests?|mocks|fixtures|snapshots)__)\//;
const TEST_FILE =
  /(^|[./_-])(test|spec|test-d|e2e|cy)\.[cm]?[jt]sx?$|(^|\/)(setupTests|(jest|vitest)[.-]setup)\.\w+$/;
/** Such as `locale/cy.js` and `openapi-spec.ts`. */
const MAYBE_SOURCE = /(^|[/_-])(test|spec|e2e|cy)\.\w+$/;
const DECLARES_TESTS = /(?<![.\w])(describe|it|test|suite|expect|assert)\b\s*[.(]/;
/** These are folders of tests only if they hold some. */
const MAYBE_TEST_FOLDER = /^(.*\/)?([^/]*[_-])?(specs?|e2e|tests?)([_-][^/]*)?\//;
const NEVER_SOURCE =
  /(^|\/)(\.[^/]*|node_modules|[^/]*\.(config|conf|min|stories|bench)\.\w+$|(gulp|grunt)file\.\w+$)(\/|$)/i;
/** Tests may run a project's samples, which are still no features of it. */
const SAMPLES = /^(docs?|examples?|samples?|demos?|bench(marks?)?|playground|website|site)(\/|\.\w+$)/;
const NOT_SHIPPED = /^(scripts?|tools?|tasks|build|dist|out|coverage|vendor|public|bin|migrations)\//;

/** By its name alone. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** Decides by what a file does, where its name leaves a doubt. */
export function assignRoles(tree: Tree, { tests, ranFiles }: TracedSuite): (file: string) => Role {
  const withTests = new Set(tests.map(fileOfTest));
  const isNamedByChance = (file: string): boolean =>
    !TEST_FOLDER.test(file) && MAYBE_SOURCE.test(file) && !DECLARES_TESTS.test(`${tree.get(file)?.bytes}`);
  const isPackageWithSource = (folder: string): boolean =>
    tree.has(`${folder}package.json`) && [...ranFiles].some((file) => file.startsWith(`${folder}src/`));
  const testFolders = unique(
    [...withTests].flatMap((file) => MAYBE_TEST_FOLDER.exec(file)?.[0] ?? []),
  ).filter((folder) => !isPackageWithSource(folder));
  const ranFolders = new Set([...ranFiles].map((file) => posix.dirname(file)));

  const holdsAllTests = oncePer(
    (folder: string): boolean =>
      withTests.size > 0 && [...withTests].every((file) => file.startsWith(folder)),
  );

  /** From each folder above it that has a package.json, but not from outside one that holds all the tests. */
  const pathsInPackages = (file: string): string[] => {
    const parts = file.split('/');
    const folders = parts
      .map((_, depth) =>
        parts
          .slice(0, depth)
          .map((part) => `${part}/`)
          .join(''),
      )
      .filter((folder) => folder === '' || tree.has(`${folder}package.json`));
    return folders
      .slice(Math.max(0, folders.findLastIndex(holdsAllTests)))
      .map((folder) => file.slice(folder.length));
  };
  return oncePer((file: string): Role => {
    if (withTests.has(file) || testFolders.some((folder) => file.startsWith(folder))) return 'test';
    if (isTestPath(file) && !isNamedByChance(file)) return 'test';
    if (!isCode(file) || isDeclarationFile(file) || NEVER_SOURCE.test(file)) return 'other';
    const isUnder = (folders: RegExp): boolean => pathsInPackages(file).some((path) => folders.test(path));
    return isUnder(SAMPLES) || (isUnder(NOT_SHIPPED) && !ranFolders.has(posix.dirname(file)))
      ? 'other'
      : 'source';
  });
}
