import { readChoice } from './choice.js';
import { chooseEngine } from './docker/engine.js';
import type { RuntimeOptions } from './runtime.js';

/** Decides `auto` once for many processes. Each on its own might take a busy engine for a missing one. */
export async function settleRuntime(options: RuntimeOptions): Promise<'docker' | 'local'> {
  return (await chooseEngine(readChoice(options).runtime, options.signal)) ? 'docker' : 'local';
}
