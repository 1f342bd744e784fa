import { z } from 'zod';
import { parseIfValid } from '../../../base/json.js';
import type { Preset } from './agent.js';
import { endpointByPrefix } from './endpoints.js';
import { textOf, total } from './records.js';

const TRAJECTORY = 'trajectory.json';
const NO_COST_LIMIT = /(^| )(--cost-limit[= ]|-l ?)0(\.0*)?( |$)/;

const usageSchema = z.object({ prompt_tokens: z.number(), completion_tokens: z.number() });
const extraSchema = z.object({ response: z.object({ usage: usageSchema }) });

const messageSchema = z.object({
  role: z.string().optional(),
  content: z.string().nullable().catch(null),
  extra: extraSchema.nullable().catch(null),
});

const trajectorySchema = z.object({
  info: z.object({ model_stats: z.object({ instance_cost: z.number() }) }),
  messages: z.array(messageSchema),
});

export const miniSweAgent: Preset = {
  program: 'mini',
  keys: ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY'],
  needsModel: true,
  hasStepLimit: true,
  defaultUrl: endpointByPrefix,
  caution: (args) =>
    NO_COST_LIMIT.test(args.join(' '))
      ? undefined
      : "mini-swe-agent's cost limit ($3 unless you set one) does nothing on a model whose price LiteLLM does not know. " +
        'There, only --max-steps and --timeout limit what an attempt spends.',
  launch({ prompt, model, modelUrl, maxSteps, variables, records }) {
    const settings = [
      // Any `-c` drops the default file.
      'mini.yaml',
      `model.model_kwargs.api_base=${modelUrl}`,
      `agent.step_limit=${maxSteps ?? 0}`,
      // Only for its commands: the agent itself could import the workspace's cut copy of a library that it uses.
      `environment.env=${JSON.stringify(variables)}`,
    ];
    return {
      args: [
        ...['--yolo', '--exit-immediately', `--model=${model}`, `--task=${prompt}`],
        `--output=${records}/${TRAJECTORY}`,
        ...settings.flatMap((setting) => ['-c', setting]),
      ],
      env: {
        MSWEA_CONFIGURED: 'true',
        MSWEA_COST_TRACKING: 'ignore_errors',
        LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      },
    };
  },
  readReport(records) {
    const { info, messages = [] } = parseIfValid(textOf(records, TRAJECTORY), trajectorySchema) ?? {};
    const calls = messages.flatMap(({ extra }) => extra?.response.usage ?? []);
    return {
      lastMessage: messages.findLast(({ role, content }) => role === 'assistant' && content)?.content ?? null,
      input_tokens: total(calls, (usage) => usage.prompt_tokens),
      output_tokens: total(calls, (usage) => usage.completion_tokens),
      // It gives zero for a model whose price it does not know.
      cost_usd: info?.model_stats.instance_cost || null,
    };
  },
};
