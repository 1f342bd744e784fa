import { rmdir } from 'node:fs/promises';
import { cachePath } from '../../base/locations.js';
import { isOwnedName } from '../../base/owner.js';
import { isTagged, namesIn, removeFolder, removeSandbox } from './folders.js';

/** Goes entry by entry, because the cache may be a folder in which the user keeps other things. */
export async function cleanFolders(): Promise<number> {
  const sandboxes = (await namesIn(cachePath('sandboxes'))).filter(isOwnedName);
  for (const name of sandboxes) await removeSandbox(name);
  const environments = (await namesIn(cachePath('environments')))
    .map((name) => cachePath('environments', name))
    .filter(isTagged);
  for (const folder of environments) await removeFolder(folder);
  // These go only if they are empty now.
  await Promise.allSettled(['sandboxes', 'environments', 'locks'].map((name) => rmdir(cachePath(name))));
  return sandboxes.length + environments.length;
}
