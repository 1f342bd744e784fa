import { z } from 'zod';
import { SPEC_LEVELS } from '../../dataset/schema/spec-level.js';
import { PERSONA_NAMES } from '../oracle/personas.js';
import { describeIssue } from '../run/run-file.js';
import { Refusal } from './refusal.js';

/** Linux takes no argument of 128 KiB or more. */
const LONGEST_COMMAND_BYTES = 120_000;
const LONGEST_QUESTION = 10_000;

const spec = z.enum(SPEC_LEVELS).optional();

export const listingSchema = z.strictObject({
  split: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
  level: z.enum(['1', '2']).transform(Number).optional(),
});

export const showingSchema = z.strictObject({ spec, interface: z.stringbool().optional() });

export const openingSchema = z.strictObject({
  instance_id: z.string(),
  spec,
  interface: z.boolean().optional(),
  persona: z.enum(PERSONA_NAMES).optional(),
});

export const commandSchema = z.strictObject({
  command: z
    .string()
    .refine((text) => !text.includes('\0'), 'it holds a NUL character')
    .refine(
      (text) => Buffer.byteLength(text) <= LONGEST_COMMAND_BYTES,
      `it is longer than ${LONGEST_COMMAND_BYTES} bytes; send long text as stdin`,
    ),
  stdin: z.string().optional(),
  /** Seconds. The server's own limit holds too. */
  timeout: z.number().positive().optional(),
});

export const questionSchema = z.strictObject({ question: z.string().trim().min(1).max(LONGEST_QUESTION) });

export type Listing = z.infer<typeof listingSchema>;
export type Showing = z.infer<typeof showingSchema>;
export type Opening = z.infer<typeof openingSchema>;
export type ShellCommand = z.infer<typeof commandSchema>;

export function parseInput<T>(schema: z.ZodType<T>, value: unknown, part: 'body' | 'query'): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Refusal('bad-request', `In the ${part}, ${describeIssue(error)}.`);
  return data;
}
