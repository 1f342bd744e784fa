import { setMaxListeners } from 'node:events';
import { MachineError } from '../base/errors.js';

/** Ties a runtime's work to its signal and to `close()`. */
export class Lifetime {
  readonly #closing = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  readonly signal: AbortSignal;

  constructor(signal: AbortSignal | undefined) {
    this.signal = AbortSignal.any(signal ? [signal, this.#closing.signal] : [this.#closing.signal]);
    setMaxListeners(0, this.signal);
  }

  /** After an abort this throws the abort's reason, since the work's own result or error is only a side effect. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    try {
      return await work();
    } finally {
      this.signal.throwIfAborted();
    }
  }

  /** Guards a short or abortable step of our own, which `end()` then waits for. */
  track<T>(work: () => Promise<T>): Promise<T> {
    const promise = this.guard(work);
    this.#pending.add(promise);
    return promise.finally(() => this.#pending.delete(promise));
  }

  async end(): Promise<void> {
    this.#closing.abort(new MachineError('The runtime was closed.'));
    await Promise.allSettled(this.#pending);
  }
}
