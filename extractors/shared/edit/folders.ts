import { posix } from 'node:path';

/** The folders above a file, nearest first, without the root. */
export function ancestors(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === '.' ? [] : [folder, ...ancestors(folder)];
}
