import { z } from 'zod';
import { SPEC_LEVELS } from '../../dataset/schema/spec-level.js';
import { PERSONA_NAMES } from '../oracle/personas.js';

/** How an agent was run. Null means unknown, or not used. `compare` also shows keys that are not listed here. */
export const runSettingsSchema = z.looseObject({
  /** A preset's name. */
  agent: z.string().nullable().default(null),
  agent_command: z.string().nullable().default(null),
  model: z.string().nullable().default(null),
  spec: z.enum(SPEC_LEVELS).default('full'),
  /** False where the statement left the signatures out. */
  interface: z.boolean().default(true),
  /** The hidden tests that were in the workspace, and so in the commit that predictions are diffs against. */
  visible_tests: z.enum(['all', 'sample']).nullable().default(null),
  oracle: z.boolean().default(false),
  persona: z.enum(PERSONA_NAMES).nullable().default(null),
  /** The model that matched the agent's questions to facts. */
  oracle_model: z.string().optional(),
  max_steps: z.int().nullable().default(null),
  /** A hash of the files that were laid over the workspace. */
  overlay: z.string().nullable().default(null),
  network: z.enum(['model-only', 'open', 'none']).nullable().default(null),
  /** Seconds for one attempt. */
  timeout: z.number().nullable().default(null),
  /** False where the agent could have reached the dataset, the cache or the released project. */
  isolated: z.boolean().nullable().default(null),
});

/** `run.json`. */
export const runRecordSchema = z.looseObject({
  format: z.literal(1),
  settings: runSettingsSchema,
  /** By task id: the digest that the task had when the agent got it. */
  digests: z.record(z.string(), z.string()).default({}),
  /** The absolute path of the dataset that the tasks came from. */
  dataset: z.string().optional(),
  /** By task id: how many attempts were asked for. One that has no prediction counts all the same. */
  attempts: z.record(z.string(), z.int().positive()).optional(),
  /** The attempts that have no prediction because the provider or the machine failed. */
  errors: z
    .array(z.looseObject({ instance_id: z.string(), n_attempt: z.int(), reason: z.string() }))
    .optional(),
});

/** What an attempt cost the agent. */
export const usageSchema = z.looseObject({
  seconds: z.number().nullish(),
  input_tokens: z.number().nullish(),
  output_tokens: z.number().nullish(),
  cost_usd: z.number().nullish(),
});

/** A line of `output.jsonl`, or of another tool's predictions. */
export const predictionSchema = z.looseObject({
  instance_id: z.string(),
  /** Null is how other tools say that the agent changed nothing. */
  model_patch: z.string().nullable(),
  n_attempt: z.int().positive().nullish(),
  model_name_or_path: z.string().nullish(),
  /** Whether the agent ended by saying that it had finished. */
  claimed_finished: z.boolean().nullish(),
  /** Why `infer` could not make a patch of the agent's work, which is the agent's failure. */
  refused: z.string().optional().catch(undefined),
  // Other tools may mean something else by this name.
  usage: usageSchema.nullish().catch(null),
});

export type RunSettings = z.infer<typeof runSettingsSchema>;
export type RunRecord = z.infer<typeof runRecordSchema>;
export type Prediction = z.infer<typeof predictionSchema>;
