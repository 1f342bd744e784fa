import type { JsonFlag } from '../arguments/flags.js';
import { printable, printableJson } from './printable.js';

/** A paragraph or a table. One that is false or empty is left out. */
export type Paragraph = string | false | undefined;

/** The lists at the top are printed item by item, because a large batch's result would not fit in one string. */
export function printJson(value: unknown): void {
  const write = (text: string): unknown => process.stdout.write(text);
  const indented = (item: unknown, indent: string): string =>
    printableJson(item).replaceAll('\n', `\n${indent}`);
  const fields =
    value?.constructor === Object ? Object.entries(value).filter(([, field]) => field !== undefined) : [];
  if (fields.length === 0) return void write(`${printableJson(value)}\n`);

  for (const [index, [key, field]] of fields.entries()) {
    write(`${index === 0 ? '{' : ','}\n  ${printableJson(key)}: `);
    const items = Array.isArray(field) ? field : [];
    for (const [place, item] of items.entries())
      write(`${place === 0 ? '[' : ','}\n    ${indented(item, '    ')}`);
    write(items.length > 0 ? '\n  ]' : indented(field, '  '));
  }
  write('\n}\n');
}

/** Prints a command's result on stdout: the data for `--json`, else the paragraphs that describe it. */
export function print<T>({ json }: JsonFlag, result: T, describe: (result: T) => readonly Paragraph[]): void {
  if (json) return void printJson(result);
  const text = describe(result).filter(Boolean).join('\n\n');
  if (text) process.stdout.write(`${printable(text)}\n`);
}

/** Says something that is not the result, on stderr. */
export function tell(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
