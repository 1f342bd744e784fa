import { posix } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { z } from 'zod';
import { lookUp } from '../../../base/collections.js';
import { digestOf } from '../../../base/fingerprint.js';
import { parseIfValid } from '../../../base/json.js';
import { requireSpace } from '../../../runtime/disk-space.js';
import { ISOLATED, launcher, withinRoot } from '../../../runtime/layout.js';
import { OutputBuffer } from '../../../runtime/output.js';
import { raceTimeout } from '../../../runtime/race-timeout.js';
import type { Command, CommandResult, Sandbox } from '../../../runtime/runtime.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import { PROBE_FOLDER } from '../sandbox/probe.js';
import type { Preload } from './preload.js';

const SERVER_FOLDER = 'fork-server';
const KILLED = 137;

/** `spent`: something was left behind that the supervisor cannot remove. */
const replySchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('started') }),
  z.object({ event: z.literal('output'), stream: z.enum(['stdout', 'stderr']), base64: z.string() }),
  z.object({ event: z.literal('exited'), status: z.int(), free: z.number(), spent: z.boolean() }),
  z.object({ event: z.literal('wiped'), kept: z.array(z.string()), spent: z.boolean() }),
]);

type Reply = z.infer<typeof replySchema>;

export interface ServerPlan extends Preload {
  /** The files of `server/`. */
  program: Tree;
  shared: boolean;
}

/** Talks to the supervisor, which stays in a sandbox and runs its commands. */
export class ForkServer {
  readonly #requests = new PassThrough();
  readonly #replies: AsyncIterator<string>;
  readonly #stopping = new AbortController();
  readonly #ended: Promise<unknown>;

  constructor(
    private readonly sandbox: Sandbox,
    { program, ...plan }: ServerPlan,
  ) {
    const replies = new PassThrough();
    this.#replies = createInterface({ input: replies })[Symbol.asyncIterator]();
    const command: Command = {
      argv: ['python', '-B', '-S', `${SERVER_FOLDER}/supervisor.py`],
      cwd: '.',
      input: this.#requests,
      onOutput: (stream, chunk) => stream === 'stdout' && replies.write(chunk),
      supervises: true,
      signal: this.#stopping.signal,
    };
    this.#ended = sandbox
      .write(nestTree(SERVER_FOLDER, program))
      .then(() => sandbox.run(command))
      .finally(() => replies.end());
    // It is reported to whoever next stops the server.
    this.#ended.catch(() => {});
    this.#send({ ...plan, root: sandbox.root, probe: PROBE_FOLDER });
  }

  get isRunning(): boolean {
    return !this.#stopping.signal.aborted;
  }

  /** Empties the sandbox, but for those of `wanted` that it has. Gives them, or nothing if it cannot be used again. */
  async wipe(wanted: Tree = new Map()): Promise<Tree | undefined> {
    if (!this.isRunning) return undefined;
    const described = [...wanted].map(([path, { mode, bytes }]) => [path, `${mode} ${digestOf(bytes)}`]);
    this.#send({ action: 'wipe', wanted: Object.fromEntries(described) });
    const reply = await this.#next();
    if (reply?.event !== 'wiped' || reply.spent) return undefined;
    return new Map(reply.kept.map((path) => [path, lookUp(wanted, path)]));
  }

  /** Like `Sandbox.run`. `fork` is what follows `python -c`, for a command that may start from a preloaded process. */
  async run(command: Command, fork: readonly string[] | undefined): Promise<CommandResult> {
    if (!command.input && this.isRunning) {
      const cwd = posix.join(this.sandbox.root, withinRoot(command.cwd));
      const argv = launcher(ISOLATED, command.cwd, command.argv);
      this.#send({ action: 'run', argv, cwd, env: command.env ?? {}, fork: fork ?? null });
      // Loading packages does not count against the command's time.
      if ((await this.#next())?.event === 'started') return this.#finish(command);
    }
    await this.stop();
    return this.sandbox.run(command);
  }

  /** Ends every process of the sandbox. Its files stay. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#ended;
  }

  async #finish({ onOutput, timeoutMs, signal }: Command): Promise<CommandResult> {
    const output = new OutputBuffer(onOutput);
    const relay = async (): Promise<Reply | undefined> => {
      for (;;) {
        const reply = await this.#next();
        if (reply?.event !== 'output') return reply;
        output.add(reply.stream, Buffer.from(reply.base64, 'base64'));
      }
    };
    const ending = await raceTimeout(relay(), timeoutMs, signal);
    if (ending === 'timed-out' || ending?.event !== 'exited') {
      await this.stop();
      return output.finish(ending === 'timed-out' ? ending : KILLED);
    }
    if (ending.spent) await this.stop();
    const result = output.finish(ending.status);
    requireSpace("The sandboxes' disk", ending.free, result);
    return result;
  }

  #send(request: object): void {
    this.#requests.write(`${JSON.stringify(request)}\n`);
  }

  async #next(): Promise<Reply | undefined> {
    const { done, value } = await this.#replies.next();
    return done ? undefined : parseIfValid(value, replySchema);
  }
}
