import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { decodeText } from './decode-text.js';
import { UsageError } from './errors.js';

/** The keys and indices that lead to a value. */
export type YamlPath = readonly PropertyKey[];

/** A YAML file that a person wrote. */
export interface YamlFile {
  /** Holds the comments too, for writing the file back. */
  document: Document;
  /** Every scalar is the text that was typed, or null: `3.10` is not the number 3.1. */
  value: unknown;
  lineEnding: '\n' | '\r\n';
  line(place: YamlPath): number;
  error(place: YamlPath, message: string): UsageError;
}

/** Left by copying from a web page or by a merge. The parser's own errors do not explain them. */
const COMMON_MISTAKES: readonly [RegExp, string][] = [
  [/^[- ]*([\w./-]+: *)?\u00a0/m, 'this line has a no-break space. Type a plain space in its place.'],
  [/^```/m, 'this line is a Markdown fence. Remove it, and the one that closes it.'],
  [/^<{7} /m, 'a merge conflict starts here. Resolve it.'],
];

/** `scrub` is for a file that may hold secrets, which an error could quote. */
export function parseYaml(
  bytes: Buffer,
  path: string,
  scrub = (message: string): string => message,
): YamlFile {
  const typed = decodeText(bytes);
  const text = typed.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    schema: 'failsafe',
    customTags: ['null'],
  });
  const errorAt = (offset: number, message: string): UsageError =>
    new UsageError(`${path}:${lineCounter.linePos(offset).line}: ${scrub(message)}`);

  for (const [pattern, message] of COMMON_MISTAKES) {
    const offset = text.search(pattern);
    if (offset >= 0) throw errorAt(offset, message);
  }
  const [problem] = document.errors;
  if (problem) {
    const cause = problem.code === 'MULTIPLE_DOCS' ? 'It holds a second document' : problem.message;
    throw errorAt(problem.pos[0], `not valid YAML. ${cause}.`);
  }
  visit(document, {
    Alias(_, node): void {
      if (node.resolve(document)) return;
      throw errorAt(node.range?.[0] ?? 0, 'a value that starts with "*" needs quotes around it.');
    },
  });
  return {
    document,
    value: toValue(document, path),
    lineEnding: typed.includes('\r\n') ? '\r\n' : '\n',
    line: (place) => lineCounter.linePos(offsetOf(document.contents, place)).line,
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
function offsetOf(node: unknown, [step, ...rest]: YamlPath): number {
  if (isSeq(node) && typeof step === 'number') return offsetOf(node.items[step], rest);
  const pair = isMap(node) && node.items.find(({ key }) => isScalar(key) && key.value === step);
  if (pair) return offsetOf(rest.length > 0 && pair.value ? pair.value : pair.key, rest);
  return (isNode(node) && node.range?.[0]) || 0;
}
