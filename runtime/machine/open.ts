import { readChoice } from '../choice.js';
import { chooseEngine } from '../docker/engine.js';
import { openDockerRuntime } from '../docker/runtime.js';
import { openLocalRuntime } from '../local/runtime.js';
import type { Runtime, RuntimeOptions } from '../runtime.js';

/** The caller must `close()` it. */
export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  const engine = await chooseEngine(options);
  const { baseImage } = readChoice(options);
  return engine ? openDockerRuntime(engine, baseImage, options.signal) : openLocalRuntime(options.signal);
}
