import { createHash } from 'node:crypto';

/** A number from 0 to 1 that depends on the seed and the name alone, and so not on what else is ranked. */
export function rank(seed: number, name: string): number {
  return createHash('sha256').update(`${seed}\0${name}`).digest().readUIntBE(0, 6) / 2 ** 48;
}

/** Orders lists of numbers as a dictionary orders words. */
export function compareKeys(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((value, at) => value !== b[at]);
  return (a[index] ?? 0) - (b[index] ?? 0);
}
