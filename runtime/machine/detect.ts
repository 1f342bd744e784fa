import { readChoice } from '../choice.js';
import { chooseEngine } from '../docker/engine.js';
import type { RuntimeOptions } from '../runtime.js';

export interface Machine {
  runtime: 'docker' | 'local';
  /** Of the engine, where there is one and it tells. */
  cores: number | undefined;
}

/** Decides `auto` once for many processes. Each on its own might take a busy engine for a missing one. */
export async function settleMachine(options: RuntimeOptions): Promise<Machine> {
  const engine = await chooseEngine(readChoice(options).runtime, options.signal);
  return { runtime: engine ? 'docker' : 'local', cores: engine?.cores };
}
