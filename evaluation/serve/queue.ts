import PQueue from 'p-queue';
import { busy } from './refusal.js';

/** Runs work when its turn comes. */
export type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

/** Runs some requests at a time, lets some more wait, and refuses the rest. */
export class BoundedQueue {
  readonly #queue: PQueue;
  #places = 0;

  /** `advice` ends the message of a refusal. */
  constructor(
    private readonly jobs: number,
    private readonly maxWaiting: number,
    private readonly advice: string,
  ) {
    this.#queue = new PQueue({ concurrency: jobs });
  }

  get running(): number {
    return this.#queue.pending;
  }

  get waiting(): number {
    return this.#places - this.running;
  }

  /** Holds a place while a request is read and run, so that the places also bound the bodies in memory. */
  async withPlace<T>(signal: AbortSignal, request: (inTurn: InTurn) => Promise<T>): Promise<T> {
    if (this.#places >= this.jobs + this.maxWaiting)
      throw busy(`The queue is full: ${this.running} running, ${this.waiting} waiting. ${this.advice}`);
    this.#places++;
    try {
      return await request((work) => this.#inTurn(work, signal));
    } finally {
      this.#places--;
    }
  }

  /** Work that is still waiting when the signal aborts is dropped. */
  run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    return this.withPlace(signal, (inTurn) => inTurn(work));
  }

  idle(): Promise<void> {
    return this.#queue.onIdle();
  }

  async #inTurn<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    // Given the signal itself, the queue would start other work while this still runs.
    const waiting = new AbortController();
    const leave = (): void => waiting.abort(signal.reason);
    signal.addEventListener('abort', leave);
    const start = (): Promise<T> => {
      signal.removeEventListener('abort', leave);
      return work();
    };
    return this.#queue.add(start, { signal: waiting.signal });
  }
}
