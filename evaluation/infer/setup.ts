import { UsageError } from '../../base/errors.js';
import { hashTree, type Tree } from '../../tree/tree.js';
import { type RunSettings, runSettingsSchema } from '../run/settings.js';
import { checkAgentDirs } from './agent-dirs.js';
import type { Agent } from './agents/agent.js';
import { commandAgent } from './agents/command.js';
import { PRESETS } from './agents/presets.js';
import type { InferOptions } from './options.js';
import { readOverlay } from './overlay.js';
import { readSecrets, redactText, type SecretValues } from './secrets.js';

const DEFAULT_SECONDS = 3600;

/** What all attempts of a run share. Making it finds every fault of the input before any work is done. */
export interface Setup {
  options: InferOptions;
  agent: Agent;
  modelUrl: string | undefined;
  secrets: SecretValues;
  overlay: Tree;
  /** Absolute. */
  agentDirs: string[];
  seconds: number;
}

export async function makeSetup(options: InferOptions, datasetDir: string): Promise<Setup> {
  const agent = options.agent ? PRESETS[options.agent] : commandAgent(options.agentCommand ?? '');
  if (options.maxSteps && !agent.hasStepLimit)
    throw new UsageError(`${options.agent} has no limit on steps. Use --timeout in place of --max-steps.`);
  if (options.oracleModel) {
    const { checkServer } = await import('../../execution/model/server.js');
    checkServer(options.oracleModelUrl);
  }
  return {
    options,
    agent,
    modelUrl: chooseEndpoint(options),
    secrets: readSecrets(options.secrets ?? []),
    overlay: options.overlay ? await readOverlay(options.overlay) : new Map(),
    agentDirs: await checkAgentDirs(options.agentDirs ?? [], { dataset: datasetDir, out: options.out }),
    seconds: options.timeout ?? DEFAULT_SECONDS,
  };
}

function chooseEndpoint({ agent, model, modelUrl, secrets = [] }: InferOptions): string | undefined {
  const preset = agent && PRESETS[agent];
  if (preset?.needsModel && !model) throw new UsageError(`${agent} needs --model, such as openai/NAME.`);
  if (modelUrl) return checkEndpoint(modelUrl);
  if (!preset) return undefined;
  const url = preset.defaultUrl(model);
  if (!url) throw new UsageError(`The endpoint of ${model} is not known. Give it with --model-url.`);
  if (!preset.keys.some((name) => secrets.includes(name)))
    throw new UsageError(
      `${agent} needs a key. Name its variable with --secret: ${preset.keys.join(' or ')}.`,
    );
  return url;
}

/** The message never quotes it, since it may hold a password. */
function checkEndpoint(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname)
    throw new UsageError('--model-url must be an http or https address with no user, password or query.');
  return url.href.replace(/\/+$/, '');
}

export function settingsOf(setup: Setup, runtime: string): RunSettings {
  const { options, secrets, overlay } = setup;
  return runSettingsSchema.parse({
    agent: options.agent,
    agent_command: options.agentCommand && redactText(options.agentCommand, secrets),
    agent_args: (options.agentArgs ?? []).map((argument) => redactText(argument, secrets)),
    agent_dirs: setup.agentDirs,
    apt: options.apt ?? [],
    model: options.model,
    model_url: setup.modelUrl ? redactText(setup.modelUrl, secrets) : null,
    secrets: Object.keys(secrets).sort(),
    spec: options.spec,
    interface: options.interface,
    visible_tests: options.visibleTests,
    oracle: options.oracle,
    persona: options.oracle ? (options.persona ?? 'neutral') : null,
    oracle_model: options.oracleModel,
    max_steps: options.maxSteps,
    overlay: options.overlay && hashTree(overlay).slice(0, 16),
    network: options.network ?? 'model-only',
    timeout: setup.seconds,
    runtime,
  });
}
