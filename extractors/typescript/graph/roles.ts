import { posix } from 'node:path';
import { oncePer } from '../../../base/once-per.js';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { TracedSuite } from '../../seam/project.js';
import { isCode, isDeclarationFile } from '../syntax/parse.js';

export type Role = 'source' | 'test' | 'other';

const TEST_FOLDER = /(^|\/)(tests?|__(tests?|mocks|fixtures|snapshots)__)\//;
const TEST_FILE =
  /(^|[./_-])(test|spec|test-d|e2e|cy)\.[cm]?[jt]sx?$|(^|\/)(setupTests|(jest|vitest)[.-]setup)\.\w+$/;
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
  // Vitest also finds tests at the foot of a source file.
  const hasOwnTests = (file: string): boolean =>
    !isTestPath(file) && (tree.get(file)?.bytes.includes('import.meta.vitest') ?? false);
  const withTests = new Set([...new Set(tests.map(fileOfTest))].filter((file) => !hasOwnTests(file)));
  const testFolders = [...new Set([...withTests].flatMap((file) => MAYBE_TEST_FOLDER.exec(file)?.[0] ?? []))];
  const ranFolders = new Set([...ranFiles].map((file) => posix.dirname(file)));

  /** From each folder above it that has a package.json. */
  const pathsInPackages = (file: string): string[] => {
    const parts = file.split('/');
    return parts.flatMap((_, depth) =>
      depth === 0 || tree.has([...parts.slice(0, depth), 'package.json'].join('/'))
        ? parts.slice(depth).join('/')
        : [],
    );
  };
  return oncePer((file: string): Role => {
    if (withTests.has(file) || isTestPath(file) || testFolders.some((folder) => file.startsWith(folder)))
      return 'test';
    if (!isCode(file) || isDeclarationFile(file) || NEVER_SOURCE.test(file)) return 'other';
    const isUnder = (folders: RegExp): boolean => pathsInPackages(file).some((path) => folders.test(path));
    return isUnder(SAMPLES) || (isUnder(NOT_SHIPPED) && !ranFolders.has(posix.dirname(file)))
      ? 'other'
      : 'source';
  });
}
