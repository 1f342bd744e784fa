import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { parseOptions } from '../../base/parse-options.js';
import type { CheckoutOptions } from '../../dataset/checkout.js';
import type { TaskFilter } from '../../dataset/read/dataset.js';
import type { RunOptions } from '../../execution/options.js';
import { PERSONA_NAMES } from '../oracle/personas.js';
import { commonOptionsSchema, text, texts } from '../run/options.js';
import { PRESET_NAMES } from './agents/names.js';

const optionsSchema = commonOptionsSchema
  .extend({
    agent: z.enum(PRESET_NAMES),
    /** In place of `agent`: a shell command that runs in the workspace. */
    agentCommand: text,
    /** More arguments for a preset's program. */
    agentArgs: z.array(z.string()).readonly(),
    /** Folders of this machine that hold the agent. It sees them read-only, with their programs on PATH. */
    agentDirs: texts,
    /** Docker: Debian packages to add for the agent. */
    apt: texts,
    model: text,
    /** The model's endpoint. Defaults to the preset's. */
    modelUrl: text,
    /** The names of the variables that the agent gets. */
    secrets: texts,
    /** Defaults to `model-only`. */
    network: z.enum(['model-only', 'open', 'none']),
    /** For each task. Defaults to 1. */
    attempts: z.int().positive(),
    maxSteps: z.int().positive(),
    persona: z.enum(PERSONA_NAMES),
    /** A model that matches the agent's questions to facts, and its OpenAI-compatible server. */
    oracleModel: text,
    oracleModelUrl: text,
    /** A folder whose files are laid over each workspace, and stay out of the diff. */
    overlay: text,
  })
  .partial();

export interface InferOptions extends RunOptions, TaskFilter, CheckoutOptions, z.infer<typeof optionsSchema> {
  /** The run's folder. A run that it holds is resumed. */
  out: string;
  oracle?: boolean;
}

export function checkOptions(options: InferOptions): void {
  parseOptions(optionsSchema.extend({ out: text }), options);
  if ((options.agent === undefined) === (options.agentCommand === undefined))
    throw new UsageError('Give either a preset (--agent) or a command (--agent-command).');
  if (options.agentCommand && options.agentArgs?.length)
    throw new UsageError('--agent-arg is for a preset. Put the arguments in --agent-command.');
  if (options.persona && !options.oracle)
    throw new UsageError('--persona says who the oracle plays. Add --oracle.');
  if (options.oracleModel && !options.oracle)
    throw new UsageError('--oracle-model helps the oracle to find facts. Add --oracle.');
  if (options.oracleModelUrl && !options.oracleModel)
    throw new UsageError("--oracle-model-url says where the oracle's model is. Add --oracle-model.");
  if (options.network === 'none' && (options.agent || options.modelUrl))
    throw new UsageError('With --network none the agent cannot reach its model. Leave that flag out.');
}
