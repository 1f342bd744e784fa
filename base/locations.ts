import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file that ships in the package, found alike from the sources and from `dist/`. */
export function packagePath(...parts: string[]): string {
  const here = fileURLToPath(new URL('..', import.meta.url));
  return join(existsSync(join(here, 'package.json')) ? here : dirname(here), ...parts);
}

/** A path in the folder that holds everything that can be rebuilt. */
export function cachePath(...parts: string[]): string {
  const { FEATCARVE_CACHE, XDG_CACHE_HOME } = process.env;
  if (FEATCARVE_CACHE) return resolve(FEATCARVE_CACHE, ...parts);
  const platformDefault = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  return resolve(XDG_CACHE_HOME || join(homedir(), platformDefault), 'featcarve', ...parts);
}
