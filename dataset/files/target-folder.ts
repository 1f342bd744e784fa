import { constants, existsSync } from 'node:fs';
import { access, readdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UsageError } from '../../base/errors.js';

/** Checks that we could write to a folder, without creating it, and gives the names that it holds. */
export async function inspectTarget(dir: string): Promise<string[]> {
  let nearest = dir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    const names = await readdir(nearest);
    await access(nearest, constants.W_OK);
    return nearest === dir ? names : [];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOTDIR' ? 'is a file, not a folder' : `cannot be written to (${code})`;
    throw new UsageError(`${nearest} ${cause}. Choose another folder.`);
  }
}
