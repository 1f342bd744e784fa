import type { Task } from '../../dataset/schema/task.js';

/**
 * Which task a variant comes from, and when the lines were written. Both are always plain text, since readers of
 * JSON lines guess a column's type from its first rows, and would fail on a later row after nulls or dates.
 */
export function originFields({ variant, written }: Task): { variant_of: string; written: string } {
  const dates = written && { first: written.first, median: written.median, last: written.last };
  return { variant_of: variant?.of ?? '', written: JSON.stringify(dates ?? null) };
}
