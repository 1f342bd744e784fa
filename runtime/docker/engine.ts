import type Docker from 'dockerode';
import { z } from 'zod';
import { FeatcarveError, MachineError } from '../../base/errors.js';
import { readChoice } from '../choice.js';
import type { RuntimeOptions } from '../runtime.js';
import { contextOptions, currentContext } from './context.js';

export interface Engine {
  status: 'ready';
  docker: Docker;
  /** The same from one run to the next. */
  id: string;
  version: string;
  cores: number | undefined;
}

const infoSchema = z.object({
  ID: z.string(),
  ServerVersion: z.string(),
  OSType: z.string(),
  NCPU: z.int().positive().optional().catch(undefined),
  Name: z.string().optional(),
  Architecture: z.string().optional(),
  DockerRootDir: z.string().optional(),
  /** Only Podman has it. */
  BuildahVersion: z.string().optional(),
});

/** Someone who asked for Docker would rather wait than fail. */
const TIMEOUT_MS = { auto: 5_000, docker: 20_000 };

/** The engine to use, or none for the local runtime. */
export async function chooseEngine(options: RuntimeOptions): Promise<Engine | undefined> {
  const { runtime } = readChoice(options);
  options.signal?.throwIfAborted();
  if (runtime === 'local') return undefined;
  const engine = await findEngine(runtime, options.signal);
  if (engine.status === 'ready') return engine;
  if (runtime === 'auto') return undefined;
  throw new MachineError(
    `Cannot use Docker: ${engine.reason}.\nStart Docker, correct DOCKER_HOST or the Docker context, or pass --runtime local.`,
  );
}

export async function findEngine(
  runtime: 'auto' | 'docker',
  signal: AbortSignal | undefined,
): Promise<Engine | { status: 'unavailable'; reason: string }> {
  // Loaded only now: it is slow to load, and most commands never need it.
  const { default: Client } = await import('dockerode');
  const timeout = AbortSignal.timeout(TIMEOUT_MS[runtime]);
  const context = await currentContext();
  try {
    const docker = new Client(context === undefined ? undefined : await contextOptions(context));
    const limit = AbortSignal.any(signal ? [signal, timeout] : [timeout]);
    const info = infoSchema.safeParse(await askInfo(docker, limit)).data;
    if (info?.OSType !== 'linux')
      return { status: 'unavailable', reason: 'the engine does not run Linux containers' };
    return { status: 'ready', docker, id: stableId(info), version: info.ServerVersion, cores: info.NCPU };
  } catch (error) {
    signal?.throwIfAborted();
    const where = context === undefined ? '' : ` in the Docker context ${JSON.stringify(context)}`;
    const cause = timeout.aborted ? 'timed out' : describe(error);
    return { status: 'unavailable', reason: `no engine answers${where} (${cause})` };
  }
}

/** Podman draws a new `ID` for each request, so it is known by its host and its store of images. */
function stableId(info: z.infer<typeof infoSchema>): string {
  const { ID, BuildahVersion, Name, Architecture, DockerRootDir } = info;
  return BuildahVersion === undefined ? ID : JSON.stringify([Name, Architecture, DockerRootDir]);
}

/** Makes a failed request an expected error: the engine is not ours, and may stop or fill up at any time. */
export function callEngine<T>(action: string, request: Promise<T>): Promise<T> {
  return request.catch((cause: unknown) => {
    if (cause instanceof FeatcarveError) throw cause;
    throw new MachineError(`Docker could not ${action}: ${describe(cause)}`, { cause });
  });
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
