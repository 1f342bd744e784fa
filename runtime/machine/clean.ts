import { cleanEngine } from '../docker/clean.js';
import { chooseEngine } from '../docker/engine.js';
import { cleanFolders } from '../local/clean.js';
import type { RuntimeOptions } from '../runtime.js';

export type RemovedCounts = Record<'containers' | 'images' | 'folders', number>;

/** Removes what the runtimes made for this cache folder, and nothing else. */
export async function cleanRuntimes(options: RuntimeOptions): Promise<RemovedCounts> {
  const engine = await chooseEngine(options);
  const removed = engine ? await cleanEngine(engine.docker) : { containers: 0, images: 0 };
  return { ...removed, folders: await cleanFolders() };
}
