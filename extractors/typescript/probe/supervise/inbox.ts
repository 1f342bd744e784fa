import { openSync, readSync } from 'node:fs';
import { type Message, sign } from '../protocol/messages.js';

/** Reads the messages of a runner's processes as they come. */
export class Inbox {
  /** A line was not signed. */
  isForged = false;
  readonly #file: number;
  readonly #chunk = Buffer.alloc(1 << 16);
  #position = 0;
  #rest = Buffer.alloc(0);

  constructor(
    path: string,
    private readonly key: string,
  ) {
    this.#file = openSync(path, 'a+');
  }

  *take(): Generator<Message> {
    for (;;) {
      const end = this.#rest.indexOf('\n');
      if (end < 0 && !this.#readMore()) return;
      if (end < 0) continue;
      const line = this.#rest.toString('utf8', 0, end);
      this.#rest = this.#rest.subarray(end + 1);
      const json = line.slice(line.indexOf(' ') + 1);
      if (line.startsWith(`${sign(this.key, json)} `)) yield JSON.parse(json) as Message;
      else this.isForged = true;
    }
  }

  #readMore(): boolean {
    const size = readSync(this.#file, this.#chunk, 0, this.#chunk.length, this.#position);
    this.#position += size;
    this.#rest = Buffer.concat([this.#rest, this.#chunk.subarray(0, size)]);
    return size > 0;
  }
}
