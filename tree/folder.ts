import { isUtf8 } from 'node:buffer';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { FeatcarveError } from '../base/errors.js';
import { readEntry } from './disk.js';
import { warnAbout } from './gaps.js';
import { gitBytes, withVariables } from './git.js';
import { splitRecords, withScratchRepository } from './git-objects.js';
import { checkSize, type Tree, type TreeFile } from './tree.js';

export const NEVER_SOURCE = [
  ...['.env', '.env.*', '!.env.example', '!.env.sample', '!.env.template', '.envrc'],
  ...['.venv', '.tox/', '.nox/', '.eggs/', '*.egg-info/', 'node_modules/'],
  ...['__pycache__/', '*.pyc', '.*_cache/', '.cache/', '.hypothesis/', '.coverage'],
  ...['.hg/', '.svn/', '.DS_Store'],
];

/** Folders that are known by what they hold: an environment, a cache, or a dataset from an earlier run. */
const MARKED_FOLDER =
  /^(.+\/)(?:pyvenv\.cfg|conda-meta\/history|CACHEDIR\.TAG|repos\/[^/]+\/source\.tar\.gz)$/s;

/** A folder outside git, without what nobody would commit. */
export async function readFolder(
  dir: string,
  signal?: AbortSignal,
): Promise<{ tree: Tree; warnings: string[] }> {
  const names = await listUnignored(dir, signal);
  const paths = outsideMarkedFolders(names.filter((name) => isUtf8(name)).map(String));

  const files = paths.filter((path) => !path.endsWith('/'));
  checkSize(
    files.map((path) => ({ path, size: readOrExplain(join(dir, path), (file) => lstatSync(file).size) })),
  );
  const read = (file: string): TreeFile => readEntry(file, lstatSync(file));
  const tree = new Map(files.map((path) => [path, readOrExplain(join(dir, path), read)]));
  const warnings = warnAbout({
    nested: paths.filter((path) => path.endsWith('/')),
    misnamed: names.filter((name) => !isUtf8(name)).map(String),
  });
  return { tree, warnings };
}

export function outsideMarkedFolders(paths: readonly string[]): string[] {
  const marked = paths.flatMap((path) => MARKED_FOLDER.exec(path)?.[1] ?? []);
  return paths.filter((path) => !marked.some((folder) => path.startsWith(folder)));
}

/** Git itself reads the `.gitignore` files, from a repository that lies elsewhere. */
function listUnignored(dir: string, signal?: AbortSignal): Promise<Buffer[]> {
  return withScratchRepository(async (scratch) => {
    const context = withVariables({ ...scratch, cwd: dir, signal }, { GIT_WORK_TREE: dir });
    const excludes = NEVER_SOURCE.map((pattern) => `--exclude=${pattern}`);
    const args = ['ls-files', '-z', '--others', '--exclude-per-directory=.gitignore', ...excludes];
    return splitRecords(await gitBytes(context, args));
  });
}

export function readOrExplain<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new FeatcarveError(`Cannot read ${path} (${code}). Make it readable, or list it in .gitignore.`);
  }
}
