import { readChoice } from '../choice.js';
import { cleanEngine } from '../docker/clean.js';
import { chooseEngine } from '../docker/engine.js';
import { cleanFolders } from '../local/clean.js';
import type { RuntimeOptions } from '../runtime.js';

export interface Cleaned {
  containers: number;
  images: number;
  folders: number;
}

/** Removes what the runtimes made for this cache folder, and nothing else. */
export async function cleanRuntimes(options: RuntimeOptions): Promise<Cleaned> {
  const engine = await chooseEngine(readChoice(options).runtime, options.signal);
  const removed = engine ? await cleanEngine(engine.docker) : { containers: 0, images: 0 };
  return { ...removed, folders: await cleanFolders() };
}
