import type { Tree } from '../../../tree/tree.js';

export const STDOUT = 'stdout.log';
export const STDERR = 'stderr.log';

/** What an agent is started with. Paths and addresses are as the agent sees them. */
interface AgentInput {
  prompt: string;
  model: string | undefined;
  /** Empty where it has no model. */
  modelUrl: string;
  maxSteps: number | undefined;
  /** The names of the secrets that it has. */
  secrets: readonly string[];
  /** What its commands need in order to use the workspace's code. */
  variables: Readonly<Record<string, string>>;
  /** A folder whose files are kept. */
  records: string;
}

/** What an agent says of its own run. Input tokens include the cached ones. */
interface AgentReport {
  lastMessage: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
  cost_usd: number | null;
}

export interface Agent {
  /** Looked up on PATH. */
  program: string;
  hasStepLimit: boolean;
  /** What to tell the user before it starts with these arguments. */
  caution?(args: readonly string[]): string | undefined;
  launch(input: AgentInput): { args: string[]; env: Record<string, string> };
  /** The records may be cut short, or be anything at all. */
  readReport(records: Tree): AgentReport;
}

export interface Preset extends Agent {
  /** The variables in which it looks for a key. */
  keys: readonly string[];
  needsModel: boolean;
  defaultUrl(model: string | undefined): string | undefined;
}
