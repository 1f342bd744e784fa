import { createHash } from 'node:crypto';
import { compareText } from './collections.js';
import { oncePer } from './once-per.js';

/** A hash of plain data, maps and bytes. The order of keys does not matter; that of a list does. */
export function fingerprint(...values: unknown[]): string {
  return sha256(JSON.stringify(canonical(values))).slice(0, 32);
}

/** Cached, since the trees of one repository share nearly all their files. The bytes must not change afterwards. */
export const digestOf = oncePer<Buffer, string>(sha256);

function canonical(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Buffer.isBuffer(value)) return digestOf(value);
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, canonical);
  return [...(value instanceof Map ? value : Object.entries(value))]
    .filter(([, each]) => each !== undefined)
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, each]) => [key, canonical(each)]);
}

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
