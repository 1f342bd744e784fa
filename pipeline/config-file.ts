import { readFile } from 'node:fs/promises';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { UsageError } from '../errors.js';
import { redact } from './source/credentials.js';

/** The keys and indices that lead to a value. */
export type Place = readonly PropertyKey[];

/** A YAML file that a person wrote. */
export interface ConfigFile {
  /** Every scalar is the text that was typed, or null: `3.10` is not the number 3.1. */
  value: unknown;
  line(place: Place): number;
  error(place: Place, message: string): UsageError;
}

/** What copying from a web page leaves, and the parser's own errors do not explain. */
const PASTING_SLIPS: readonly [RegExp, string][] = [
  [/^[- ]*(\w+: *)?\u00a0/m, 'this line has a no-break space. Type a plain space in its place.'],
  [/^```/m, 'this line is a Markdown fence. Remove it, and the one that closes it.'],
];

export async function readConfigFile(path: string): Promise<ConfigFile> {
  const text = await readText(path);
  const lineCounter = new LineCounter();
  // Pretty errors quote the line, which may hold a token.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const errorAt = (offset: number, message: string): UsageError =>
    new UsageError(`${path}:${lineAt(offset)}: ${redact(message)}`);

  for (const [pattern, message] of PASTING_SLIPS) {
    const offset = text.search(pattern);
    if (offset >= 0) throw errorAt(offset, message);
  }
  const [problem] = document.errors;
  if (problem) {
    const cause = problem.code === 'MULTIPLE_DOCS' ? 'It holds a second document' : problem.message;
    throw errorAt(problem.pos[0], `not valid YAML. ${cause}.`);
  }
  visit(document, {
    Scalar(_, node): void {
      if (['number', 'boolean'].includes(typeof node.value)) node.value = node.source;
    },
    Alias(_, node): void {
      if (node.resolve(document)) return;
      throw errorAt(node.range?.[0] ?? 0, 'a value that starts with "*" needs quotes around it.');
    },
  });
  return {
    value: toValue(document, path),
    line: (place) => lineAt(offsetOf(document.contents, place)),
    error: (place, message) => errorAt(offsetOf(document.contents, place), message),
  };
}

function toValue(document: Document, path: string): unknown {
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw new UsageError(`${path}: not valid YAML. ${(error as Error).message}.`);
  }
}

/** Where the place starts, or else the nearest thing around it. */
function offsetOf(node: unknown, [step, ...rest]: Place): number {
  if (isSeq(node) && typeof step === 'number') return offsetOf(node.items[step], rest);
  const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && key.value === step);
  if (pair) return offsetOf(rest.length > 0 && pair.value ? pair.value : pair.key, rest);
  return (isNode(node) && node.range?.[0]) || 0;
}

async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT')
      throw new UsageError(`There is no file ${path}. Give --repo, or another --config.`);
    throw new UsageError(`Cannot read ${path} (${code}). Give --config a YAML file that you may read.`);
  });
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Windows PowerShell writes UTF-16. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0xfe || first === 0) return 'utf-16be';
  return first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
}
