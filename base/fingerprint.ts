import { createHash } from 'node:crypto';
import { compareText } from './collections.js';

// The trees of one repository share nearly all their files.
const digests = new WeakMap<Buffer, string>();

/** A hash of plain data, maps and bytes. The order of keys does not matter; that of a list does. */
export function fingerprint(...values: unknown[]): string {
  return sha256(JSON.stringify(canonical(values))).slice(0, 32);
}

/** SHA-256 in hexadecimal. It is cached, so the bytes must not be changed afterwards. */
export function digestOf(bytes: Buffer): string {
  const digest = digests.get(bytes) ?? sha256(bytes);
  digests.set(bytes, digest);
  return digest;
}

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
