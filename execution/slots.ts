import PQueue from 'p-queue';

/**
 * Runs work when one of the `--jobs` slots is free. The work must not ask for another. `isUrgent` is for work
 * that much else waits for, and which therefore should not be left for the end of a batch.
 */
export type InSlot = <T>(work: () => Promise<T>, isUrgent?: boolean) => Promise<T>;

/** The slots of one machine. */
export class Slots {
  readonly #queue: PQueue;
  #users = 0;

  constructor(count: number) {
    this.#queue = new PQueue({ concurrency: count });
  }

  /** Adds a user of the slots, such as a repository. Earlier ones go first, so that they end and free their memory. */
  join(): InSlot {
    const priority = -++this.#users;
    return (work, isUrgent) => this.#queue.add(work, { priority: isUrgent ? 0 : priority });
  }
}
