import { join } from 'node:path';
import { writeTree } from '../../tree/disk.js';
import { NEVER_SOURCE, outsideMarkedFolders } from '../../tree/folder.js';
import { gitBytes, withVariables } from '../../tree/git.js';
import { splitRecords, withScratchRepository } from '../../tree/git-objects.js';
import { type Tree, textFile } from '../../tree/tree.js';

/** The paths that are no cache, environment or other thing that nobody would commit. */
export async function withoutLitter(paths: readonly string[]): Promise<string[]> {
  const unmarked = outsideMarkedFolders(paths);
  const litter = await findIgnored(unmarked, new Map([['.gitignore', textFile(NEVER_SOURCE.join('\n'))]]));
  return unmarked.filter((path) => !litter.has(path));
}

/** The paths that these `.gitignore` files cover. */
export async function findIgnored(paths: readonly string[], rules: Tree): Promise<Set<string>> {
  if (paths.length === 0 || rules.size === 0) return new Set();
  return withScratchRepository(async (scratch) => {
    const cwd = join(scratch.cwd, 'work');
    await writeTree(cwd, new Map([...rules].filter(([, { mode }]) => mode !== 'symlink')));
    const context = withVariables({ ...scratch, cwd }, { GIT_WORK_TREE: cwd, GIT_FLUSH: '0' });
    // With `./`, no name is taken for the options of a pathspec.
    const input = Buffer.from(paths.map((path) => `./${path}\0`).join(''));
    // Git fails if no rule matches any path. This one matches all, and every other outranks it.
    await writeTree(scratch.cwd, new Map([['info/exclude', textFile('!*\n')]]));
    const output = await gitBytes(
      context,
      ['check-ignore', '--no-index', '--verbose', '-z', '--stdin'],
      input,
    );
    // Four fields each: the rule's file, its line, its pattern and the path.
    const fields = splitRecords(output).map(String);
    const ignored = fields.filter((_, at) => at % 4 === 3 && !fields[at - 1]?.startsWith('!'));
    return new Set(ignored.map((path) => path.slice(2)));
  });
}
