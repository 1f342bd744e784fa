import type Docker from 'dockerode';
import { z } from 'zod';
import { FeatcarveError, MachineError } from '../../errors.js';
import type { Choice } from '../choice.js';

export interface Engine {
  status: 'ready';
  docker: Docker;
  id: string;
  version: string;
}

const infoSchema = z.object({ ID: z.string(), ServerVersion: z.string(), OSType: z.string() });

/** Someone who asked for Docker would rather wait than fail. */
const PATIENCE_MS = { auto: 5_000, docker: 20_000 };

/** The engine to use, or none for the local runtime. */
export async function chooseEngine(
  runtime: Choice['runtime'],
  signal: AbortSignal | undefined,
): Promise<Engine | undefined> {
  signal?.throwIfAborted();
  if (runtime === 'local') return undefined;
  const engine = await findEngine(runtime, signal);
  if (engine.status === 'ready') return engine;
  if (runtime === 'auto') return undefined;
  throw new MachineError(
    `Cannot use Docker: ${engine.reason}.\nStart Docker, correct DOCKER_HOST, or pass --runtime local.`,
  );
}

export async function findEngine(
  runtime: 'auto' | 'docker',
  signal: AbortSignal | undefined,
): Promise<Engine | { status: 'unavailable'; reason: string }> {
  // Loaded only now: it is slow to load, and most commands never need it.
  const { default: Client } = await import('dockerode');
  const timeout = AbortSignal.timeout(PATIENCE_MS[runtime]);
  try {
    const docker = new Client();
    const info = infoSchema.safeParse(
      await askInfo(docker, AbortSignal.any(signal ? [signal, timeout] : [timeout])),
    ).data;
    if (info?.OSType !== 'linux')
      return { status: 'unavailable', reason: 'the engine does not run Linux containers' };
    return { status: 'ready', docker, id: info.ID, version: info.ServerVersion };
  } catch (error) {
    signal?.throwIfAborted();
    return {
      status: 'unavailable',
      reason: `no engine answers (${timeout.aborted ? 'timed out' : describe(error)})`,
    };
  }
}

/** Makes a failed request an expected error: the engine is not ours, and may stop or fill up at any time. */
export async function ask<T>(action: string, request: Promise<T>): Promise<T> {
  try {
    return await request;
  } catch (cause) {
    if (cause instanceof FeatcarveError) throw cause;
    throw new MachineError(`Docker could not ${action}: ${describe(cause)}`, { cause });
  }
}

/** A `catch` handler for the HTTP statuses that are answers rather than failures. */
export function tolerate(...statuses: number[]): (error: { statusCode?: number }) => undefined {
  return (error) => {
    if (!statuses.includes(error.statusCode ?? 0)) throw error;
  };
}

export function describe(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return (message || code || String(error))
    .replace(/^\(HTTP code \d+\) .*? - /, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** dockerode's types leave out the options that `info` takes. */
function askInfo(docker: Docker, abortSignal: AbortSignal): Promise<unknown> {
  return (docker as { info(options: object): Promise<unknown> }).info({ abortSignal });
}
