/** Knows which probes have run since any given moment. */
export class Trail {
  readonly #lastRun = new Map<number, number>();
  #clock = 0;

  readonly ran = (probe: number): void => {
    this.#lastRun.set(probe, ++this.#clock);
  };

  get now(): number {
    return this.#clock;
  }

  since(moment: number): number[] {
    const probes = [...this.#lastRun].flatMap(([probe, time]) => (time > moment ? probe : []));
    return probes.sort((a, b) => a - b);
  }
}
