import { z } from 'zod';
import type { Preset } from './agent.js';
import { OPENAI } from './endpoints.js';
import { eventsOf, total } from './records.js';

const KEYS = ['CODEX_API_KEY', 'OPENAI_API_KEY'];

const turnSchema = z.object({
  type: z.literal('turn.completed'),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
});
const messageSchema = z.object({ item: z.object({ type: z.literal('agent_message'), text: z.string() }) });

export const codex: Preset = {
  program: 'codex',
  keys: KEYS,
  needsModel: false,
  hasStepLimit: false,
  defaultUrl: () => OPENAI,
  launch({ prompt, model, modelUrl, secrets, variables }) {
    const key = KEYS.find((name) => secrets.includes(name));
    const settings = {
      approval_policy: 'never',
      model_provider: 'featcarve',
      'model_providers.featcarve.name': 'featcarve',
      'model_providers.featcarve.base_url': modelUrl,
      'model_providers.featcarve.wire_api': 'responses',
      ...(key && { 'model_providers.featcarve.env_key': key }),
      // A search runs at the provider, where it could find the released project.
      web_search: 'disabled',
    };
    const args = [
      ...['exec', prompt, '--json', '--skip-git-repo-check', '--sandbox', 'danger-full-access'],
      ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${JSON.stringify(value)}`]),
      ...(model ? [`--model=${model}`] : []),
    ];
    return { args, env: variables };
  },
  readReport(records) {
    const turns = eventsOf(records, turnSchema);
    return {
      lastMessage: eventsOf(records, messageSchema).at(-1)?.item.text ?? null,
      input_tokens: total(turns, ({ usage }) => usage.input_tokens),
      output_tokens: total(turns, ({ usage }) => usage.output_tokens),
      cost_usd: null,
    };
  },
};
