import type { JsonFlag } from '../flags.js';
import { printable, printableJson } from './printable.js';

/** A paragraph or a table. One that is false or empty is left out. */
export type Block = string | false | undefined;

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value)}\n`);
}

/** Prints a command's result on stdout: the data for `--json`, else the blocks that describe it. */
export function print<T>({ json }: JsonFlag, result: T, describe: (result: T) => readonly Block[]): void {
  if (json) {
    printJson(result);
    return;
  }
  const text = describe(result).filter(Boolean).join('\n\n');
  if (text) process.stdout.write(`${printable(text)}\n`);
}

/** Says something that is not the result, on stderr. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
