import { isRecord } from '../../base/json.js';

/** A prediction that is not checked yet, with its place in the file. */
export type RawPrediction = { place: string } & ({ value: unknown } | { problem: string });

/** Reads JSON Lines, a JSON array, or SWE-bench's object of predictions by id. */
export function splitEntries(text: string): RawPrediction[] {
  const whole = parse(text);
  if ('value' in whole && typeof whole.value === 'object' && whole.value !== null) {
    const isCollection = Array.isArray(whole.value) || Object.values(whole.value).every(isRecord);
    return isCollection ? members(text) : [{ place: `line ${lineAt(text, text.indexOf('{'))}`, ...whole }];
  }
  if ('problem' in whole && /^\s*(\[|\{[ \t\r]*\n)/.test(text)) {
    const broken = members(text).filter((entry) => 'problem' in entry);
    return broken.length > 0 ? broken : [{ place: `line ${lineAt(text, whole.position)}`, ...whole }];
  }
  return text
    .split('\n')
    .flatMap((line, index) => (line.trim() ? [{ place: `line ${index + 1}`, ...parse(line) }] : []));
}

/** The members of the outermost array or object. `JSON.parse` knows no lines, and hides a repeated key. */
function members(text: string): RawPrediction[] {
  const entries: RawPrediction[] = [];
  let [depth, line, inString] = [0, 1, false];
  let member: { start: number; line: number } | undefined;
  let key: unknown;
  const take = (end: number): ReturnType<typeof parse> => parse(text.slice(member?.start, end));

  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\n') line++;
    if (inString) {
      if (character === '\\') at++;
      inString = character !== '"';
    } else if (depth === 1 && ',:]}'.includes(character)) {
      const read = take(at);
      if (character === ':') key = 'value' in read ? read.value : undefined;
      else if (member) entries.push({ place: `line ${member.line}`, ...withId(read, key) });
      member = undefined;
      if (']}'.includes(character)) depth--;
    } else {
      if (depth === 1 && character.trim()) member ??= { start: at, line };
      inString = character === '"';
      if ('[{'.includes(character)) depth++;
      if (']}'.includes(character)) depth--;
    }
  }
  return member ? [...entries, { place: `line ${member.line}`, ...take(text.length) }] : entries;
}

function withId(read: ReturnType<typeof parse>, key: unknown): ReturnType<typeof parse> {
  if (key === undefined || !('value' in read) || !isRecord(read.value)) return read;
  return { value: { instance_id: key, ...read.value } };
}

function parse(text: string): { value: unknown } | { problem: string; position: number } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    return { problem: 'it is not valid JSON', position: Number(position ?? text.trimEnd().length) };
  }
}

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split('\n').length;
}
