import { openSync, writeSync } from 'node:fs';

// Bound now, because tests replace such things.
const write = writeSync;
const { stringify } = JSON;
const { setPrototypeOf } = Object;

/** A file that several processes add lines to, with no buffer. */
export class LineLog {
  readonly #file: number;

  constructor(path: string) {
    this.#file = openSync(path, 'a');
  }

  add(line: string): void {
    write(this.#file, `${line}\n`);
  }
}

/** JSON that no `toJSON` on `Object.prototype` can rewrite. */
export function toJson(fields: object): string {
  return stringify(setPrototypeOf({ ...fields }, null));
}
