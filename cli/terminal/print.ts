import type { JsonFlag } from '../flags.js';
import { printable, printableJson } from './printable.js';

/** A paragraph or a table. One that is false or empty is left out. */
export type Block = string | false | undefined;

/** Item by item, because the result of a large batch would not fit in one string. */
export function printJson(value: unknown): void {
  for (const piece of jsonPieces(value, '')) process.stdout.write(piece);
  process.stdout.write('\n');
}

function* jsonPieces(value: unknown, indent: string): Generator<string> {
  const isList = Array.isArray(value);
  const isSplit = isList ? indent.length <= 2 : indent === '' && value?.constructor === Object;
  const entries = isSplit
    ? Object.entries(value as object).filter(([, item]) => isList || item !== undefined)
    : [];
  if (entries.length === 0) return yield printableJson(value ?? null).replaceAll('\n', `\n${indent}`);
  for (const [index, [key, item]] of entries.entries()) {
    yield `${index > 0 ? ',' : isList ? '[' : '{'}\n${indent}  ${isList ? '' : `${printableJson(key)}: `}`;
    yield* jsonPieces(item, `${indent}  `);
  }
  yield `\n${indent}${isList ? ']' : '}'}`;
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
