import { posix } from 'node:path';
import { largestGroup } from '../../base/collections.js';
import { parentFolders } from '../../tree/disk.js';
import { editsBetween, type Tree } from '../../tree/tree.js';
import type { Task } from '../schema/task.js';
import { fileOfTest } from '../schema/test-id.js';

interface Trees {
  task: Task;
  /** The workspace with the hidden tests, and the same with the reference solution. */
  before: Tree;
  solved: Tree;
}

const TEST_DATA = /(^|\/)test[-_]?data\//i;
/** Source code may have such a name too. */
const DATA_FOLDER = /(^|\/)_*(golden|snapshot|expected|baseline|fixture|cassette)s?_*\//i;
const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`/g;

const known = new WeakMap<Tree, { task: Task; paths: string[] }>();

/**
 * The files that tests read as data, and that lie outside their folders: those that the tests name, or whose folder
 * they name, and the source does not. What the reference solution writes is never among them.
 */
export function findTestData(trees: Trees): string[] {
  const earlier = known.get(trees.before);
  const paths = earlier?.task === trees.task ? earlier.paths : search(trees);
  known.set(trees.before, { task: trees.task, paths });
  return paths;
}

function search({ task, before, solved }: Trees): string[] {
  const written = editsBetween(before, solved);
  const tests = new Set(task.protected);
  const isCode = codeMatcher(task.fail_to_pass, [...written.keys()]);
  const source = [...solved].filter(([path]) => isCode(path) && !tests.has(path));
  const withSource = new Set(source.flatMap(([path]) => parentFolders(path)));
  const byTests = namesIn([...before].filter(([path]) => isCode(path) && tests.has(path)));
  let bySource: Set<string> | undefined;

  function isData(path: string): boolean {
    if (TEST_DATA.test(path)) return true;
    if (isCode(path)) return false;
    const [name, folders] = [posix.basename(path), parentFolders(path)];
    const own = folders.filter((folder) => !withSource.has(folder)).map((folder) => posix.basename(folder));
    if (
      !DATA_FOLDER.test(own.map((each) => `${each}/`).join('')) &&
      ![name, ...own].some((each) => byTests.has(each))
    )
      return false;
    bySource ??= namesIn(source);
    // A package finds its resources by their folder, too.
    const isInPackage = own.length < folders.length;
    return ![name, ...(isInPackage ? own : [])].some((each) => bySource?.has(each));
  }
  return [...before.keys()].filter((path) => !tests.has(path) && !written.has(path) && isData(path));
}

/** Code is what has the ending of the hidden tests, or the commonest one of the reference solution. */
function codeMatcher(tests: readonly string[], written: readonly string[]): (path: string) => boolean {
  const commonest = largestGroup(written, posix.extname);
  const endings = new Set([...tests.map((test) => posix.extname(fileOfTest(test))), commonest?.[0]]);
  return (path) => endings.has(posix.extname(path));
}

/** The parts of every path that a string in these files could be. */
function namesIn(files: Iterable<[string, { bytes: Buffer }]>): Set<string> {
  const names = new Set<string>();
  for (const [, { bytes }] of files)
    for (const [text] of bytes.toString().matchAll(STRING))
      for (const name of text.slice(1, -1).split(/[/\\]/)) names.add(name);
  return names;
}
