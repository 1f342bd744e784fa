import type { Written } from './task.js';

// Kept apart from the schemas, so that the command line and the report's page need not load zod.

/** A task's `written`, in words. */
export function describeWritten({ first, median, last, commits }: Written): string {
  const days = first === last ? first : `${first} to ${last}, median ${median}`;
  return `${days}, in ${commits} commit${commits === 1 ? '' : 's'}`;
}
