import type { z } from 'zod';

/** One thing to ask of a model. */
export interface Prompt<T = unknown> {
  /** What it is about, for a warning. */
  topic: string;
  instructions: string;
  /** Comes from the repository, so it may try to steer the model. Only `schema` limits the answer. */
  input: string;
  schema: z.ZodType<T>;
}

export type ModelReply<T> = { status: 'valid'; answer: T } | { status: 'failed'; cause: string };

/** About 6,000 tokens, which fits the context of a small local model. */
const MOST_CHARACTERS = 20_000;

export function shortened(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text;
  return `${text.slice(0, MOST_CHARACTERS).replace(/\p{Cs}$/u, '')}\n[the rest is left out]`;
}

/** A server that does not enforce the schema lets its model think aloud, or fence the JSON. */
export function parseReply<T>(text: string, { schema }: Prompt<T>): ModelReply<T> {
  const said = text.split('</think>').at(-1) ?? '';
  let value: unknown;
  try {
    value = JSON.parse(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1));
  } catch {
    return { status: 'failed', cause: 'its answer is not JSON' };
  }
  const { success, data, error } = schema.safeParse(value);
  if (success) return { status: 'valid', answer: data };
  return { status: 'failed', cause: `its answer is unusable (${error.issues[0]?.message})` };
}
