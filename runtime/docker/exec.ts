import { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type Docker from 'dockerode';
import { ISOLATED, launcher, NOBODY } from '../layout.js';
import { OutputBuffer } from '../output.js';
import { raceTimeout } from '../race-timeout.js';
import type { Command, CommandResult } from '../runtime.js';

export interface ExecRequest {
  argv: readonly string[];
  env?: Command['env'];
  asRoot?: boolean;
  input?: Command['input'];
  onOutput?: Command['onOutput'];
}

/** Kills every other process of the sandbox's user. The container's own processes are root's. */
export const KILL_ALL = 'kill -9 -1';

/** Runs a command and kills what it left, in one exec. The shell's own remarks, such as "Killed", are hidden. */
const SUPERVISE = `exec 3>&2 2>/dev/null; (exec "$@" 2>&3 3>&-); status=$?; ${KILL_ALL}; exit $status`;

/** How a connection ends when a command exits while we write to it. */
const UNREAD_INPUT = ['EPIPE', 'ECONNRESET'];

const KILL_ATTEMPTS = 5;
const KILL_WAIT_MS = 2_000;

export async function runCommand(
  container: Docker.Container,
  command: Command,
  signal: AbortSignal,
): Promise<CommandResult> {
  const output = new OutputBuffer(command.onOutput);
  const supervisor = command.supervises ? [] : ['/bin/sh', '-c', SUPERVISE, 'featcarve'];
  const exit = execute(container, signal, {
    argv: [...supervisor, ...launcher(ISOLATED, command.cwd, command.argv)],
    env: command.env,
    input: command.input,
    onOutput: (stream, chunk) => output.add(stream, chunk),
  });
  const ending = await raceTimeout(exit, command.timeoutMs, signal, command.signal);
  // A signal may have ended the supervisor before it could do its job.
  if (ending === 'timed-out' || ending > 128 || command.supervises)
    await endProcesses(container, exit, signal);
  return output.finish(ending);
}

/** Runs a program to its end, and gives its exit code. */
export async function execute(
  container: Docker.Container,
  abortSignal: AbortSignal,
  { argv, env = {}, asRoot, input, onOutput }: ExecRequest,
): Promise<number> {
  const exec = await container.exec({
    Cmd: [...argv],
    Env: Object.entries(env).map(([name, value]) => `${name}=${value}`),
    User: asRoot ? '0:0' : `${NOBODY}:${NOBODY}`,
    AttachStdin: input !== undefined,
    AttachStdout: true,
    AttachStderr: true,
    abortSignal,
  });
  const output = await exec.start({ abortSignal, ...(input && { hijack: true, stdin: true }) });
  // A command need not read all of its input.
  input?.pipe(output).on('error', () => {});
  const sink = (stream: 'stdout' | 'stderr'): Writable =>
    new Writable({
      write(chunk: Buffer, _encoding, done): void {
        onOutput?.(stream, chunk);
        done();
      },
    });
  container.modem.demuxStream(output, sink('stdout'), sink('stderr'));
  await finished(output, { writable: false }).catch((error: NodeJS.ErrnoException) => {
    if (!input || !UNREAD_INPUT.includes(error.code ?? '')) throw error;
  });
  for (;;) {
    const { Running, ExitCode } = await exec.inspect({ abortSignal });
    if (!Running && ExitCode !== null) return ExitCode;
    await sleep(20, undefined, { signal: abortSignal });
  }
}

/** Tries more than once, because the command may not have started yet. The last resort is the container. */
async function endProcesses(
  container: Docker.Container,
  exit: Promise<number>,
  signal: AbortSignal,
): Promise<void> {
  for (let attempt = 0; attempt < KILL_ATTEMPTS; attempt++) {
    signal.throwIfAborted();
    const killed = execute(container, signal, { argv: ['/bin/sh', '-c', KILL_ALL] });
    if ((await raceTimeout(Promise.all([killed, exit]), KILL_WAIT_MS, signal)) !== 'timed-out') return;
  }
  await container.kill();
}
