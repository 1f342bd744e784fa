import { z } from 'zod';
import { parseIfValid } from '../../../base/json.js';
import type { Preset } from './agent.js';
import { endpointByPrefix } from './endpoints.js';
import { eventsOf, textOf, total } from './records.js';

const lastWordsSchema = z.union([
  z
    .object({ action: z.object({ kind: z.literal('FinishAction'), message: z.string() }) })
    .transform(({ action }) => action.message),
  z
    .object({
      source: z.literal('agent'),
      llm_message: z.object({ content: z.array(z.object({ text: z.string() })) }),
    })
    .transform(({ llm_message }) => llm_message.content.map(({ text }) => text).join('\n')),
]);

const metricsSchema = z.object({
  accumulated_cost: z.number(),
  accumulated_token_usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }),
});
const stateSchema = z.object({ stats: z.object({ usage_to_metrics: z.record(z.string(), metricsSchema) }) });

export const openHands: Preset = {
  program: 'openhands',
  keys: ['LLM_API_KEY'],
  needsModel: true,
  hasStepLimit: false,
  defaultUrl: endpointByPrefix,
  // The project's variables would change what the agent itself imports. Its shell has them from `.bashrc`.
  launch: ({ prompt, model = '', modelUrl, records }) => ({
    args: ['--headless', '--json', '--override-with-envs', '--task', prompt],
    env: {
      LLM_MODEL: model,
      LLM_BASE_URL: modelUrl,
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      OPENHANDS_CONVERSATIONS_DIR: `${records}/conversations`,
    },
  }),
  readReport(records) {
    const metrics = [...records.keys()]
      .filter((path) => path.endsWith('/base_state.json'))
      .flatMap((path) =>
        Object.values(parseIfValid(textOf(records, path), stateSchema)?.stats.usage_to_metrics ?? {}),
      );
    return {
      lastMessage: eventsOf(records, lastWordsSchema).at(-1) ?? null,
      input_tokens: total(metrics, (each) => each.accumulated_token_usage.prompt_tokens),
      output_tokens: total(metrics, (each) => each.accumulated_token_usage.completion_tokens),
      cost_usd: total(metrics, (each) => each.accumulated_cost) || null,
    };
  },
};
