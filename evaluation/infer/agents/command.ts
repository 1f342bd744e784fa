import { z } from 'zod';
import { parseIfValid } from '../../../base/json.js';
import { type Agent, STDOUT } from './agent.js';
import { textOf } from './records.js';

const USAGE = 'usage.json';
const LAST_LINES = 20;

const amount = z.number().nonnegative().nullable().catch(null);
const usageSchema = z.object({ input_tokens: amount, output_tokens: amount, cost_usd: amount });

/** Any agent, as a shell command that learns the rest from its variables. */
export function commandAgent(command: string): Agent {
  return {
    program: '/bin/sh',
    hasStepLimit: true,
    launch: ({ prompt, model, modelUrl, maxSteps, variables, records }) => ({
      args: ['-c', command],
      env: {
        ...variables,
        FEATCARVE_PROMPT: prompt,
        FEATCARVE_RECORDS: records,
        ...(model && { FEATCARVE_MODEL: model }),
        ...(modelUrl && { FEATCARVE_MODEL_URL: modelUrl }),
        ...(maxSteps && { FEATCARVE_MAX_STEPS: String(maxSteps) }),
      },
    }),
    readReport: (records) => ({
      lastMessage: textOf(records, STDOUT).trim().split('\n').slice(-LAST_LINES).join('\n') || null,
      ...(parseIfValid(textOf(records, USAGE), usageSchema) ?? usageSchema.parse({})),
    }),
  };
}
