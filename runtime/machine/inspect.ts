import { readChoice } from '../choice.js';
import { findEngine } from '../docker/engine.js';
import { probeBubblewrap } from '../local/bubblewrap.js';
import type { RuntimeOptions } from '../runtime.js';

type Unavailable = { status: 'unavailable'; reason: string };

export interface RuntimesReport {
  docker: { status: 'ready'; version: string; baseImage?: string } | Unavailable;
  bubblewrap: { status: 'ready' } | Unavailable;
}

/** What this machine offers. Changes nothing. */
export async function inspectRuntimes(options: RuntimeOptions): Promise<RuntimesReport> {
  const [docker, bubblewrap] = await Promise.all([inspectDocker(options), probeBubblewrap()]);
  return { docker, bubblewrap: bubblewrap.status === 'ready' ? { status: 'ready' } : bubblewrap };
}

async function inspectDocker(options: RuntimeOptions): Promise<RuntimesReport['docker']> {
  const { runtime, baseImage } = readChoice(options);
  if (runtime === 'local') return { status: 'unavailable', reason: 'the local runtime was chosen' };
  const engine = await findEngine(runtime, options.signal);
  if (engine.status === 'unavailable') return engine;
  return { status: 'ready', version: engine.version, ...(baseImage && { baseImage }) };
}
