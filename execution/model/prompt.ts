import type { z } from 'zod';

/** An answer that was refused, and what its author was told. */
export interface Correction {
  answer: string;
  objection: string;
}

/** One thing to ask of a model. */
export interface Prompt<T = unknown> {
  /** What it is about, for a warning. */
  topic: string;
  instructions: string;
  /** Comes from a repository or an agent, so it may try to steer the model. The answer is never trusted. */
  input: string;
  schema: z.ZodType<T>;
  corrections?: readonly Correction[];
  /** The time that the answer may take, if not the default. */
  seconds?: number;
}

export type ModelReply<T> = { status: 'valid'; answer: T } | { status: 'failed'; cause: string };

/** About 6,000 tokens, which fits the context of a small local model. */
const MOST_CHARACTERS = 20_000;

export function shortened(text: string, most = MOST_CHARACTERS): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most).replace(/\p{Cs}$/u, '')}\n[the rest is left out]`;
}

/** A server that does not enforce the schema lets its model think aloud, or fence the JSON. */
export function parseReply<T>(text: string, schema: z.ZodType<T>): ModelReply<T> {
  // A bare answer may itself quote the mark that ends a thought.
  const isBare = text.trimStart().startsWith('{');
  const value = objectIn(isBare ? text : text.slice(text.indexOf('</think>') + 1));
  if (value === undefined) return { status: 'failed', cause: 'its answer is not JSON' };
  const { success, data, error } = schema.safeParse(value);
  if (success) return { status: 'valid', answer: data };
  const [issue] = error.issues;
  const place = issue?.path.length ? `${issue.path.join('.')}: ` : '';
  return { status: 'failed', cause: `its answer is unusable (${place}${issue?.message})` };
}

function objectIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}
