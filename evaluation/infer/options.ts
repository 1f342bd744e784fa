import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import type { CheckoutOptions } from '../../dataset/checkout.js';
import type { TaskFilter } from '../../dataset/read/dataset.js';
import { SPEC_LEVELS } from '../../dataset/schema/spec-level.js';
import type { RunOptions } from '../../execution/options.js';
import { PERSONA_NAMES, type PersonaName } from '../oracle/personas.js';
import { PRESET_NAMES, type PresetName } from './agents/names.js';

export interface InferOptions extends RunOptions, TaskFilter, CheckoutOptions {
  /** The dataset's folder. Defaults to `output`. */
  dataset?: string;
  /** The run's folder. A run that it holds is resumed. */
  out: string;
  agent?: PresetName;
  /** In place of `agent`: a shell command that runs in the workspace. */
  agentCommand?: string;
  /** More arguments for a preset's program. */
  agentArgs?: readonly string[];
  /** Folders of this machine that hold the agent. It sees them read-only, with their programs on PATH. */
  agentDirs?: readonly string[];
  /** Docker: Debian packages to add for the agent. */
  apt?: readonly string[];
  model?: string;
  /** The model's endpoint. Defaults to the preset's. */
  modelUrl?: string;
  /** The names of the variables that the agent gets. */
  secrets?: readonly string[];
  /** Defaults to `model-only`. */
  network?: 'model-only' | 'open' | 'none';
  /** For each task. Defaults to 1. */
  attempts?: number;
  /** Seconds for one attempt. Defaults to an hour. */
  timeout?: number;
  maxSteps?: number;
  oracle?: boolean;
  persona?: PersonaName;
  /** A folder whose files are laid over each workspace, and stay out of the diff. */
  overlay?: string;
}

const text = z.string().min(1);
const positive = z.int().positive();

const optionsSchema = z
  .object({
    dataset: text,
    ids: z.array(text),
    level: z.literal([1, 2]),
    agent: z.enum(PRESET_NAMES),
    agentCommand: text,
    agentArgs: z.array(z.string()),
    agentDirs: z.array(text),
    apt: z.array(text),
    model: text,
    modelUrl: text,
    secrets: z.array(text),
    network: z.enum(['model-only', 'open', 'none']),
    attempts: positive,
    timeout: z.number().positive(),
    jobs: positive,
    maxSteps: positive,
    spec: z.enum(SPEC_LEVELS),
    visibleTests: z.enum(['all', 'sample']),
    persona: z.enum(PERSONA_NAMES),
    overlay: text,
  })
  .partial()
  .extend({ out: text });

export function checkOptions(options: InferOptions): void {
  const issue = optionsSchema.safeParse(options).error?.issues[0];
  if (issue) throw new UsageError(`The option ${issue.path.join('.')} is wrong. ${issue.message}.`);
  if ((options.agent === undefined) === (options.agentCommand === undefined))
    throw new UsageError('Give either a preset (--agent) or a command (--agent-command).');
  if (options.agentCommand && options.agentArgs?.length)
    throw new UsageError('--agent-arg is for a preset. Put the arguments in --agent-command.');
  if (options.persona && !options.oracle)
    throw new UsageError('--persona says who the oracle plays. Add --oracle.');
  if (options.network === 'none' && (options.agent || options.modelUrl))
    throw new UsageError('With --network none the agent cannot reach its model. Leave that flag out.');
}
