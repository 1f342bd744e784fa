/** Keeps the values that were used last. One that could not be made is not kept. */
export class Recent<Value> {
  readonly #values = new Map<string, Promise<Value>>();

  constructor(private readonly capacity: number) {}

  get size(): number {
    return this.#values.size;
  }

  get(key: string, make: () => Promise<Value>): Promise<Value> {
    const known = this.#values.get(key);
    const value = known ?? make();
    if (!known) value.catch(() => this.#values.get(key) === value && this.forget(key));
    // A map keeps the order of insertion, so the first key is the one that was used longest ago.
    this.forget(key);
    this.#values.set(key, value);
    const [oldest = key] = this.#values.keys();
    if (this.size > this.capacity) this.forget(oldest);
    return value;
  }

  forget(key: string): void {
    this.#values.delete(key);
  }
}
