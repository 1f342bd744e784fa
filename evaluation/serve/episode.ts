import { randomUUID } from 'node:crypto';
import type { Task } from '../../dataset/schema/task.js';
import type { Conversation } from '../oracle/conversation.js';
import type { Oracle, OracleAnswer } from '../oracle/oracle.js';
import type { Prediction } from '../run/settings.js';
import type { EpisodeSandbox } from './episode-sandbox.js';
import type { ServeSettings } from './options.js';
import { BoundedQueue } from './queue.js';
import { Refusal } from './refusal.js';
import type { ShellCommand } from './requests.js';

/** A model may call several tools at once. */
const MAX_WAITING = 32;
/** Far past the oracle's budget. Later questions get the same answer, and are not kept. */
const MAX_KEPT_QUESTIONS = 100;

export interface CommandOutcome {
  /** Null when it timed out. */
  exit_code: number | null;
  timed_out: boolean;
  output: string;
  seconds: number;
}

/** One attempt at a task: a sandbox and an oracle of its own. Its requests take turns. */
export class Episode {
  readonly id: string = randomUUID();
  readonly #queue = new BoundedQueue(1, MAX_WAITING, 'An episode does one thing at a time.');
  /** One for each request that is running or waiting. */
  readonly #requests = new Set<AbortController>();
  readonly #expiry: NodeJS.Timeout;
  #closing: Promise<void> | undefined;
  #questions = 0;
  #lastAnswer: OracleAnswer | undefined;

  constructor(
    readonly task: Task,
    readonly sandbox: EpisodeSandbox,
    private readonly oracle: Oracle,
    private readonly limits: Pick<ServeSettings, 'episodeIdle' | 'commandTimeout'>,
    private readonly onClosed: (episode: Episode) => void,
  ) {
    const expire = (): void => void (this.#requests.size === 0 && this.close());
    this.#expiry = setTimeout(expire, limits.episodeIdle * 1000).unref();
  }

  get isOpen(): boolean {
    return this.#closing === undefined;
  }

  run(command: ShellCommand, signal: AbortSignal): Promise<CommandOutcome> {
    const timeout = Math.min(command.timeout ?? Infinity, this.limits.commandTimeout);
    return this.#inTurn(signal, async (stop) => {
      const result = await this.sandbox.run({ ...command, timeout }, stop);
      // It would pass for a time-out.
      stop.throwIfAborted();
      return {
        exit_code: result.status === 'exited' ? result.exitCode : null,
        timed_out: result.status === 'timed-out',
        output: result.output,
        seconds: Math.round(result.seconds * 1000) / 1000,
      };
    });
  }

  ask(question: string, signal: AbortSignal): Promise<OracleAnswer> {
    return this.#inTurn(signal, async () => {
      if (!this.#lastAnswer || this.#questions < MAX_KEPT_QUESTIONS)
        this.#lastAnswer = await this.oracle.ask(question);
      this.#questions++;
      return this.#lastAnswer;
    });
  }

  prediction(signal: AbortSignal): Promise<Prediction> {
    return this.#inTurn(signal, () => this.sandbox.prediction());
  }

  conversation(): Promise<Conversation> {
    return this.oracle.conversation();
  }

  /** It does not expire during the work, whose signal also aborts when it is closed. */
  async keepingOpen<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (!this.isOpen) throw closed();
    const request = new AbortController();
    const abort = (): void => request.abort(signal.reason);
    signal.addEventListener('abort', abort);
    this.#requests.add(request);
    try {
      return await work(request.signal);
    } finally {
      signal.removeEventListener('abort', abort);
      this.#requests.delete(request);
      if (this.isOpen) this.#expiry.refresh();
    }
  }

  /** Ends a running command too. */
  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  async #end(): Promise<void> {
    clearTimeout(this.#expiry);
    for (const request of this.#requests) request.abort(closed());
    await this.#queue.idle();
    await this.sandbox.remove();
    this.onClosed(this);
  }

  #inTurn<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.keepingOpen(signal, (stop) => this.#queue.run(stop, () => work(stop)));
  }
}

function closed(): Refusal {
  return new Refusal('no-episode', 'The episode was closed before this request was done.');
}
