import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

/** The files of code under a folder. They are read from the disk, since a build may have made them. */
export function codeUnder(folder: string): string[] {
  return readdirSync(folder || '.', { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return /\.([cm]?[jt]s|[jt]sx)$/.test(path) ? path : [];
    return entry.name === 'node_modules' || entry.name === '.git' ? [] : codeUnder(path);
  });
}

/** ts-jest and @babel/register trust what they have compiled only if files have the same times, and each workspace is new. */
export function dateByContent(workspace: string): void {
  for (const path of codeUnder(workspace)) {
    try {
      const seconds = createHash('sha256').update(readFileSync(path)).digest().readUIntBE(0, 5) / 1000;
      utimesSync(path, seconds, seconds);
    } catch {
      // A link may lead nowhere.
    }
  }
}
