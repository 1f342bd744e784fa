import type { InSlot } from '../execution/slots.js';

/** The slots that a child process holds or waits for, under the numbers that it gave them. */
export class ChildSlots {
  readonly #asked = new Set<number>();
  readonly #held = new Map<number, () => void>();

  constructor(
    private readonly inSlot: InSlot,
    private readonly grant: (slot: number) => void,
  ) {}

  /** True while it can do nothing but wait for its turn. */
  get isWaiting(): boolean {
    return this.#asked.size > 0 && this.#held.size === 0;
  }

  ask(slot: number, isUrgent: boolean): void {
    this.#asked.add(slot);
    void this.inSlot(async () => {
      if (!this.#asked.delete(slot)) return;
      this.grant(slot);
      await new Promise<void>((release) => this.#held.set(slot, release));
    }, isUrgent);
  }

  release(slot: number): void {
    this.#held.get(slot)?.();
    this.#held.delete(slot);
  }

  releaseAll(): void {
    this.#asked.clear();
    for (const slot of this.#held.keys()) this.release(slot);
  }
}
