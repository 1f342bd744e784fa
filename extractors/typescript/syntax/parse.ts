import { type Comment, type ParserOptions, type Program, parseSync } from 'oxc-parser';

export type Parsed =
  { status: 'parsed'; program: Program; comments: Comment[] } | { status: 'rejected'; reason: string };

export function isCode(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(path);
}

export function isTypeScript(path: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(path);
}

/** Such a file holds only types, and never runs. */
export function isDeclarationFile(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

/**
 * Reads a file into an ESTree program, whose `start` and `end` are indexes of `text`. Parentheses are nodes. `strict`
 * also rejects what only an analysis of scopes shows, such as an export of a name that is not declared.
 */
export function parse(path: string, text: string, { strict = false } = {}): Parsed {
  let reason: string | undefined;
  for (const sourceType of sourceTypesOf(path)) {
    const result = parseSync(path, text, { lang: dialectOf(path), sourceType, showSemanticErrors: strict });
    const error = result.errors.find(({ severity }) => String(severity) === 'Error');
    if (!error) return { status: 'parsed', program: result.program, comments: result.comments };
    const line = text.slice(0, error.labels[0]?.start ?? 0).split('\n').length;
    reason ??= `line ${line}: ${error.message}`;
  }
  return { status: 'rejected', reason: reason ?? 'it cannot be read' };
}

/** Many projects keep JSX in `.js` files. In `.ts` files it would clash with `<T>value`. */
function dialectOf(path: string): ParserOptions['lang'] {
  if (isDeclarationFile(path)) return 'dts';
  if (!isTypeScript(path)) return 'jsx';
  return path.endsWith('x') ? 'tsx' : 'ts';
}

function sourceTypesOf(path: string): ParserOptions['sourceType'][] {
  if (/\.m[jt]s$/.test(path)) return ['module'];
  return path.endsWith('.cjs') ? ['commonjs'] : ['module', 'commonjs'];
}
