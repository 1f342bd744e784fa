import { z } from 'zod';
import type { Preset } from './agent.js';
import { ANTHROPIC } from './endpoints.js';
import { eventsOf, total } from './records.js';

const tokens = z.number().default(0);

const usageSchema = z.object({
  inputTokens: tokens,
  cacheReadInputTokens: tokens,
  cacheCreationInputTokens: tokens,
  outputTokens: tokens,
});

const resultSchema = z.object({
  type: z.literal('result'),
  result: z.string().optional(),
  total_cost_usd: z.number().optional(),
  // Plain `usage` leaves out the subagents.
  modelUsage: z.record(z.string(), usageSchema).default({}),
});

export const claudeCode: Preset = {
  program: 'claude',
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  needsModel: false,
  hasStepLimit: true,
  defaultUrl: () => ANTHROPIC,
  launch: ({ prompt, model, modelUrl, maxSteps, variables }) => ({
    args: [
      ...['-p', prompt, '--allowedTools', 'Bash,Edit,Read,Write,Glob,Grep'],
      // A search runs at the provider, where it could find the released project.
      ...['--disallowedTools', 'WebSearch,WebFetch'],
      ...['--permission-mode', 'acceptEdits', '--verbose', '--output-format', 'stream-json'],
      ...(model ? [`--model=${model}`] : []),
      ...(maxSteps ? [`--max-turns=${maxSteps}`] : []),
    ],
    env: { ...variables, ANTHROPIC_BASE_URL: modelUrl, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  readReport(records) {
    const result = eventsOf(records, resultSchema).at(-1);
    const models = Object.values(result?.modelUsage ?? {});
    return {
      lastMessage: result?.result ?? null,
      input_tokens: total(
        models,
        (usage) => usage.inputTokens + usage.cacheReadInputTokens + usage.cacheCreationInputTokens,
      ),
      output_tokens: total(models, (usage) => usage.outputTokens),
      cost_usd: result?.total_cost_usd ?? null,
    };
  },
};
