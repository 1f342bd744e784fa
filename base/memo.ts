import { readFile } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fingerprint } from './fingerprint.js';
import { cachePath } from './locations.js';
import { replaceFile } from './replace-file.js';

/** Raise it when a value that is kept here changes its shape or its meaning. */
const FORMAT = 1;

/** Results of slow work, kept in the cache under all that they depend on. */
export class Memo {
  readonly #written = new Set<string>();

  /** `scope` is a fingerprint of what all entries depend on. With `startsAfresh`, earlier entries are not read. */
  constructor(
    private readonly scope: string,
    private readonly startsAfresh = false,
  ) {}

  async remember<T>(
    inputs: unknown,
    work: () => Promise<T>,
    shouldKeep: (value: T) => boolean = () => true,
  ): Promise<T> {
    const known = await this.recall<T>(inputs);
    if (known !== undefined) return known;
    const value = await work();
    if (shouldKeep(value)) await this.keep(inputs, value);
    return value;
  }

  /** A missing or damaged entry is only work to be done again. gzip's checksum finds the damage. */
  async recall<T>(inputs: unknown): Promise<T | undefined> {
    const path = this.pathOf(inputs);
    if (this.startsAfresh && !this.#written.has(path)) return undefined;
    try {
      return deserialize(gunzipSync(await readFile(path)));
    } catch {
      return undefined;
    }
  }

  async keep(inputs: unknown, value: unknown): Promise<void> {
    const path = this.pathOf(inputs);
    await replaceFile(path, gzipSync(serialize(value), { level: 1 }));
    this.#written.add(path);
  }

  private pathOf(inputs: unknown): string {
    return cachePath('runs', this.scope, fingerprint(FORMAT, inputs));
  }
}
