import { isUtf8 } from 'node:buffer';
import { gunzipSync } from 'node:zlib';
import { LIMITS } from '../../base/size-limits.js';

/** Takes one kind of markup off a text. It gives nothing where the text has none. */
type Unwrap = (text: string, lineComment: string) => string[];

/** Markup may hold more, as a web page holds a listing with line numbers. */
const MAX_LAYERS = 2;
const SAMPLE_BYTES = 400;

const ENTITIES = new Map(Object.entries({ lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", nbsp: ' ' }));
/** What stands before each line of a quotation, a line block, a block comment or a numbered listing. */
const MARGINS = [/^\s*(> ?)+/, /^\s*[|*](?= |$)/, /^\s*\d+\s?[:|]?/];

/** Every text that a reader could get out of a file, the plainest first. A binary file has none. */
export function readingsOf(bytes: Buffer, lineComment: string): string[] {
  let layer = decode(bytes);
  const readings = new Set(layer);
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    layer = layer
      .flatMap((text) => UNWRAPS.flatMap((unwrap) => unwrap(text, lineComment)))
      .filter((text) => text.includes('\n') && !readings.has(text));
    for (const text of layer) readings.add(text);
  }
  return [...readings];
}

function decode(stored: Buffer): string[] {
  const bytes = unzipped(stored);
  const encoding = bytes.includes(0) ? wideEncoding(bytes) : isUtf8(bytes) ? 'utf-8' : 'windows-1252';
  return encoding ? [new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n')] : [];
}

function unzipped(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.sourceFile });
  } catch {
    // It is damaged or too large, and counts as any other binary file.
    return bytes;
  }
}

/** Without a byte order mark, UTF-16 shows in that code is mostly ASCII, whose every other byte is zero. */
function wideEncoding(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const isWide = (side: number): boolean => zeros(side) > sample.length / 4 && zeros(1 - side) === 0;
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || isWide(1)) return 'utf-16le';
  return (bytes[0] === 0xfe && bytes[1] === 0xff) || isWide(0) ? 'utf-16be' : undefined;
}

const fromHtml: Unwrap = (text) => {
  if (!/<\/\w+>|<br\b|&#?\w+;/i.test(text)) return [];
  const plain = text
    .replace(/<br\b[^<>]*>|<\/?(div|p|pre|tr|li)\b[^<>]*>/gi, '\n')
    .replace(/<\/?[a-z][^<>]*>/gi, '')
    .replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(\w+));/gi, (whole, number, name) =>
      number ? String.fromCodePoint(Number(`0${number}`)) : (ENTITIES.get(name) ?? whole),
    );
  return [plain];
};

/** The strings of a notebook, a source map or a log. The file as a whole need not be JSON. */
const fromJson: Unwrap = (text) => {
  if (!text.includes('\\n')) return [];
  const strings = text.match(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g) ?? [];
  const isValid = (string: string): boolean =>
    /^"[^"\\\p{Cc}]*"$/u.test(string.replace(/\\(["\\/bfnrt]|u[\da-fA-F]{4})/g, ''));
  return [
    strings
      .filter(isValid)
      .map((string) => JSON.parse(string))
      .join('\n'),
  ];
};

const fromBase64: Unwrap = (text) =>
  (text.match(/(?<![A-Za-z\d+/])[A-Za-z\d+/]{60}[A-Za-z\d+/\s]*/g) ?? []).flatMap((run) => {
    // Most are pictures and checksums, which their first bytes give away.
    const isText = /^[\s -~]{12}/.test(Buffer.from(run.slice(0, 60), 'base64').toString());
    return isText ? decode(Buffer.from(run, 'base64')) : [];
  });

/** The file before the change, and after it. */
const fromDiff: Unwrap = (text) => {
  if (!/^@@ |^(`{3,}|~{3,}|\.\. code-block::) *diff/m.test(text)) return [];
  return [/^\+.*|^-/gm, /^-.*|^\+/gm].map((other) => text.replace(other, ''));
};

const fromMargins: Unwrap = (text, lineComment) => {
  const lines = text.split('\n');
  const comments = lines.map((line) => line.trim()).filter((line) => line.startsWith(lineComment));
  return [
    comments.map((line) => line.slice(lineComment.length)),
    ...MARGINS.map((margin) =>
      lines.filter((line) => margin.test(line)).map((line) => line.replace(margin, '')),
    ),
  ].map((some) => some.join('\n'));
};

const UNWRAPS = [fromHtml, fromJson, fromBase64, fromDiff, fromMargins];
