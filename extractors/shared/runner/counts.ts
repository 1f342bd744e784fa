import { randomBytes } from 'node:crypto';
import type { Command } from '../../../runtime/runtime.js';
import type { OnCount } from '../../seam/test-run.js';

/** More than any one count, which may come in two chunks. */
const CARRIED_CHARACTERS = 64;

/** Finds the counts that a test process writes to stderr as `[MARK DONE/TOTAL]`. Files are only read once it ends. */
export class CountReader {
  /** Random, so that nothing that a test prints looks like a count. */
  readonly mark = randomBytes(6).toString('hex');
  readonly #pattern = new RegExp(`\\[${this.mark} (\\d{1,9})/(\\d{1,9})\\]`, 'g');
  #carried = '';

  constructor(private readonly onCount: OnCount) {}

  readonly onOutput: NonNullable<Command['onOutput']> = (stream, chunk) => {
    if (stream !== 'stderr') return;
    const text = this.#carried + chunk.toString('latin1');
    const last = [...text.matchAll(this.#pattern)].at(-1);
    this.#carried = text.slice(last ? last.index + last[0].length : 0).slice(-CARRIED_CHARACTERS);
    if (last) this.onCount(Math.min(Number(last[1]), Number(last[2])), Number(last[2]));
  };

  withoutCounts(output: string): string {
    return output.replace(this.#pattern, '');
  }
}
