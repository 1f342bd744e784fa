import { inspect, types } from 'node:util';

const MAX_LENGTH = 800;
const MAX_DEPTH = 6;
const WIDTH = 80;

class Unshowable extends Error {}

interface Manner {
  /** Only what could be typed in. */
  isCode: boolean;
  /** Objects and functions that the reader knows by a name. */
  names: ReadonlyMap<unknown, string>;
}

/** A value as a developer would write it. Undefined if it is too long, or has a part that has no such form. */
export function toCode(value: unknown): string | undefined {
  return attempt(value, { isCode: true, names: new Map() });
}

/** The same, but an instance of a class is shown with its public fields. */
export function show(value: unknown, names: Manner['names'] = new Map()): string | undefined {
  return attempt(value, { isCode: false, names });
}

export function describeError(error: unknown): { type: string; message: string } {
  if (!types.isNativeError(error) && typeof (error as Error | undefined)?.stack !== 'string')
    return { type: show(error) ?? 'a value', message: '' };
  const { name, message, constructor: maker } = error as Error;
  return { type: maker.name && maker.name !== 'NodeError' ? maker.name : name, message: String(message) };
}

export function quote(text: string, mark = text.includes("'") && !text.includes('"') ? '"' : "'"): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)|'/gs, (whole, next) =>
      (next ?? whole) === mark ? `\\${mark}` : next === '"' ? next : whole,
    )
    .replace(/(?! )[\p{C}\p{Z}]/gu, (each) =>
      each.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    );
  return mark + escaped + mark;
}

function attempt(value: unknown, manner: Manner): string | undefined {
  try {
    return write(value, manner, 0);
  } catch {
    // A getter or a proxy may throw, too.
    return undefined;
  }
}

function write(value: unknown, manner: Manner, depth: number): string {
  const text = formOf(value, manner, depth);
  if (depth > MAX_DEPTH || text.length > MAX_LENGTH) throw new Unshowable();
  return text;
}

function formOf(value: unknown, manner: Manner, depth: number): string {
  if (depth > MAX_DEPTH) throw new Unshowable();
  const inner = (each: unknown): string => write(each, manner, depth + 1);
  if (typeof value === 'string') return quote(value);
  if (Object(value) !== value && typeof value !== 'symbol') return inspect(value);
  if (Array.isArray(value)) return list('[', value, inner, ']');
  if (types.isRegExp(value)) return String(value);
  if (types.isDate(value)) return `new Date(${Number.isNaN(+value) ? 'NaN' : quote(value.toISOString())})`;
  if (Buffer.isBuffer(value))
    return `Buffer.from(${/^[ -~\n]*$/.test(String(value)) ? quote(String(value)) : inner([...value])})`;
  if (types.isTypedArray(value)) return list(`new ${value.constructor.name}([`, [...value], inner, '])');
  if (types.isMap(value) || types.isSet(value))
    return list(`new ${types.isMap(value) ? 'Map' : 'Set'}([`, [...value], inner, '])');

  const holder = value as Record<string | symbol, unknown>;
  const field = (key: string): string =>
    `${/^([A-Za-z_$][\w$]*|0|[1-9]\d*)$/.test(key) ? key : quote(key)}: ${inner(holder[key])}`;
  const prototype = Object.getPrototypeOf(value);
  // A test's realm has an `Object` of its own.
  const isPlain =
    typeof value === 'object' && (prototype === null || Object.getPrototypeOf(prototype) === null);
  if (isPlain) return list('{ ', Object.keys(holder), field, ' }');

  if (manner.isCode || typeof holder.then === 'function') throw new Unshowable();
  const name = manner.names.get(value);
  if (name) return name;
  if (typeof value !== 'object' || holder[inspect.custom]) return inspect(value, { breakLength: Infinity });
  if (types.isNativeError(value)) return `${describeError(value).type}(${quote(value.message)})`;
  const keys = Object.keys(holder).filter((key) => !key.startsWith('_'));
  if (keys.length === 0) throw new Unshowable();
  return `${holder.constructor.name} ${list('{ ', keys, field, ' }')}`;
}

function list<T>(opening: string, items: readonly T[], toText: (item: T) => string, closing: string): string {
  if (items.length > MAX_LENGTH / 2) throw new Unshowable();
  const parts = Array.from(items, (item) => toText(item));
  if (parts.length === 0) return opening.trim() + closing.trim();
  const line = opening + parts.join(', ') + closing;
  const isFlat = parts.every((part) => part.length <= 12);
  if (isFlat || (line.length <= WIDTH && !line.includes('\n'))) return line;
  return [opening.trim(), ...parts.map((part) => `${part.replace(/^/gm, '  ')},`), closing.trim()].join('\n');
}
