import type { Site } from '../../syntax/parsed-file.js';

/** A statement's indentation, and how much of it is its function's. */
export function indentOf(statement: Site, definition: Site): [string, string] {
  const [own = '', outer = ''] = [statement, definition].map(({ file, line }) =>
    file.source.indentation(line - 1),
  );
  return [own, own.slice(outer.length)];
}

/** In the quotes that the file mostly uses. */
export function quoted({ file }: Site, text: string): string {
  const opening = file.ofType('string_start').filter((each) => !each.isDocstring);
  const quote = 2 * opening.filter((each) => each.text.endsWith("'")).length > opening.length ? "'" : '"';
  return quote + text + quote;
}
