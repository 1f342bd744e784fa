import { lstatSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Job } from '../protocol/job.js';

/**
 * Test files and the probe are read as their turn comes, so code that runs earlier could rewrite them. Gives a
 * function that lists those which have been touched since. Putting the old text back does not hide that.
 */
export function watchFixedFiles({ guard, workspace, programs }: Job): () => string[] {
  if (!guard) return () => [];
  const paths = [
    ...guard.protected.map((path) => join(workspace, path)),
    ...readdirSync(programs).map((name) => join(programs, name)),
  ];
  const stamps = paths.map(stampOf);
  return () =>
    paths.filter((path, index) => stampOf(path) !== stamps[index]).map((path) => relative(workspace, path));
}

function stampOf(path: string): string {
  try {
    const { ino, ctimeNs } = lstatSync(path, { bigint: true });
    return `${ino} ${ctimeNs}`;
  } catch {
    return '';
  }
}
