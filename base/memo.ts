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
  /** `scope` is a fingerprint of what all entries depend on. With `isWriteOnly` they are never read. */
  constructor(
    private readonly scope: string,
    private readonly isWriteOnly = false,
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
    if (this.isWriteOnly) return undefined;
    try {
      return deserialize(gunzipSync(await readFile(this.pathOf(inputs))));
    } catch {
      return undefined;
    }
  }

  keep(inputs: unknown, value: unknown): Promise<void> {
    return replaceFile(this.pathOf(inputs), gzipSync(serialize(value), { level: 1 }));
  }

  private pathOf(inputs: unknown): string {
    return cachePath('runs', this.scope, fingerprint(FORMAT, inputs));
  }
}
