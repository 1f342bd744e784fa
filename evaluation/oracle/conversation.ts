import { z } from 'zod';
import { type Fact, SPEC_LEVELS } from '../../dataset/schema/fact.js';
import { PERSONA_NAMES } from './personas.js';

const matcherSchema = z.object({
  model: z.string(),
  tokens: z.object({ input: z.int(), output: z.int() }),
});

const turnSchema = z.object({
  question: z.string(),
  outcome: z.enum(['answered', 'repeated', 'stated', 'nothing', 'too-broad', 'over-budget']),
  answer: z.string(),
  /** The ids of the facts that the answer quotes. */
  facts: z.array(z.string()),
  /** Present where a model matched the question to facts. */
  matched_by: matcherSchema.optional(),
});

const summarySchema = z.object({
  held_back: z.int(),
  recovered: z.int(),
  /** Null when nothing was held back. */
  recovered_share: z.number().nullable(),
  questions: z.int(),
  /** The questions that brought no new fact. */
  wasted: z.int(),
});

/** What the log holds. */
export const conversationSchema = z.looseObject({
  format: z.literal(1),
  task: z.string(),
  digest: z.string(),
  spec: z.enum(SPEC_LEVELS),
  interface: z.boolean(),
  persona: z.enum(PERSONA_NAMES),
  summary: summarySchema,
  turns: z.array(turnSchema),
});

export type Matcher = z.infer<typeof matcherSchema>;
export type Turn = z.infer<typeof turnSchema>;
export type Conversation = z.infer<typeof conversationSchema>;

export function summarise(turns: readonly Turn[], heldBack: readonly Fact[]): Conversation['summary'] {
  const told = new Set<string>();
  let wasted = 0;
  for (const { facts } of turns) {
    if (facts.every((id) => told.has(id))) wasted++;
    for (const id of facts) told.add(id);
  }
  return {
    held_back: heldBack.length,
    recovered: told.size,
    recovered_share: heldBack.length === 0 ? null : told.size / heldBack.length,
    questions: turns.length,
    wasted,
  };
}
