import { openLocalRuntime } from './local/runtime.js';
import type { Runtime, RuntimeOptions } from './runtime.js';

export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  return openLocalRuntime(options.signal);
}
