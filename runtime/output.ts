import { StringDecoder } from 'node:string_decoder';
import type { Command, CommandResult } from './runtime.js';

/** How much is kept of each end. */
const END_BYTES = 100_000;

/** Joins a command's two streams, and keeps only the start and the end of very long output. */
export class OutputBuffer {
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  readonly #started = performance.now();
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #totalBytes = 0;

  constructor(private readonly onOutput: Command['onOutput']) {}

  add(stream: 'stdout' | 'stderr', chunk: Buffer): void {
    this.onOutput?.(stream, chunk);
    // Each stream is decoded apart, so that the other cannot land in the middle of a character.
    this.#keep(this.#decoders[stream].write(chunk));
  }

  finish(ending: number | 'timed-out'): CommandResult {
    this.#keep(this.#decoders.stdout.end() + this.#decoders.stderr.end());
    const common = { output: this.#text(), seconds: (performance.now() - this.#started) / 1000 };
    return ending === 'timed-out'
      ? { status: ending, ...common }
      : { status: 'exited', exitCode: ending, ...common };
  }

  #keep(text: string): void {
    const bytes = Buffer.from(text);
    const split = characterStart(bytes, Math.max(0, END_BYTES - this.#totalBytes));
    if (split > 0) this.#head.push(bytes.subarray(0, split));
    this.#tail.push(bytes.subarray(split));
    this.#totalBytes += bytes.length;
    this.#tailBytes += bytes.length - split;
    if (this.#tailBytes > 2 * END_BYTES) this.#trimTail();
  }

  #trimTail(): Buffer {
    const joined = Buffer.concat(this.#tail);
    const tail = joined.subarray(characterStart(joined, Math.max(0, joined.length - END_BYTES)));
    this.#tail = [tail];
    this.#tailBytes = tail.length;
    return tail;
  }

  #text(): string {
    const head = Buffer.concat(this.#head);
    const tail = this.#trimTail();
    const cut = this.#totalBytes - head.length - tail.length;
    return `${head}${cut > 0 ? `\n[... ${cut} bytes cut ...]\n` : ''}${tail}`;
  }
}

/** The first offset, from the given one on, that is not inside a UTF-8 character. */
function characterStart(bytes: Buffer, from: number): number {
  let offset = Math.min(from, bytes.length);
  while (((bytes[offset] ?? 0) & 0xc0) === 0x80) offset++;
  return offset;
}
