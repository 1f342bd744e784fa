import { constants } from 'node:os';
import { execa } from 'execa';
import { FeatcarveError } from '../../base/errors.js';
import { OutputBuffer } from '../output.js';
import { raceTimeout } from '../race-timeout.js';
import type { Command, CommandResult } from '../runtime.js';
import { killLeftovers } from './leftovers.js';
import { watchMemory } from './memory.js';

/** A command as the host starts it. */
export interface Launch {
  argv: readonly string[];
  env: Record<string, string>;
  /** What the program reads from descriptor 3. */
  descriptor?: Buffer;
  /** The value of the marker variable in `env`. */
  marker: string;
}

/** How long to go on reading pipes that a process which we could not find still holds. */
const DRAIN_MS = 500;

export async function runProcess(
  launch: Launch,
  command: Command,
  signal: AbortSignal,
): Promise<CommandResult> {
  const [program = '', ...args] = launch.argv;
  const output = new OutputBuffer(command.onOutput);
  const child = execa(program, args, {
    cwd: '/',
    env: launch.env,
    extendEnv: false,
    stdio: [command.input ? 'pipe' : 'ignore', 'pipe', 'pipe', launch.descriptor ?? 'ignore'],
    detached: true,
    buffer: false,
    reject: false,
  });
  if (child.pid === undefined)
    throw new FeatcarveError(`Cannot start ${program}: ${(await child).originalMessage}`);
  // A command need not read all of its input.
  if (child.stdin) command.input?.pipe(child.stdin).on('error', () => {});
  child.stdout.on('data', (chunk: Buffer) => output.add('stdout', chunk));
  child.stderr.on('data', (chunk: Buffer) => output.add('stderr', chunk));

  const stopWatching = watchMemory(child.pid);
  // execa's own promise waits for the pipes, which a grandchild may hold for ever.
  const exit = new Promise<number>((resolve) =>
    child.once('exit', (code, name) => resolve(code ?? 128 + constants.signals[name ?? 'SIGKILL'])),
  );
  const ending = await raceTimeout(exit, command.timeoutMs, signal, command.signal).finally(stopWatching);
  if (command.supervises) {
    // At the end of its input it collects its children, whose processor time a kill would hide from `time`.
    child.stdin?.end();
    await raceTimeout(exit, DRAIN_MS);
  }
  await killLeftovers(launch.marker, child.pid);
  const drain = setTimeout(() => {
    child.stdout.destroy();
    child.stderr.destroy();
  }, DRAIN_MS);
  await child;
  clearTimeout(drain);
  return output.finish(ending);
}
