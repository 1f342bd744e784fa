import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PRESETS } from '../../../evaluation/infer/agents/presets.js';
import { checkOptions, type InferOptions } from '../../../evaluation/infer/options.js';
import { claimOf, promptFor } from '../../../evaluation/infer/prompt.js';
import { makeSetup } from '../../../evaluation/infer/setup.js';
import { patchBytes, patchText } from '../../../evaluation/predictions/patch-text.js';
import { textFile } from '../../../tree/tree.js';

const modelUrl = 'http://127.0.0.1:1';

test.each<[Partial<InferOptions>, string]>([
  [{}, 'Give either a preset'],
  [{ agent: 'codex', agentCommand: 'true' }, 'Give either a preset'],
  [{ agent: 'codex' }, '--secret: CODEX_API_KEY or OPENAI_API_KEY'],
  [{ agent: 'codex', modelUrl, maxSteps: 3 }, 'no limit on steps'],
  [{ agent: 'codex', network: 'none' }, 'cannot reach its model'],
  [{ agent: 'mini-swe-agent', modelUrl }, 'needs --model'],
  [{ agent: 'openhands', model: 'other/model' }, 'Give it with --model-url'],
  [{ agentCommand: 'true', modelUrl: 'https://me:password@models.invalid' }, 'no user, password or query'],
  [{ agentCommand: 'true', persona: 'terse' }, 'Add --oracle'],
  [{ agentCommand: 'true', secrets: ['FEATCARVE_UNSET'] }, 'FEATCARVE_UNSET is not set'],
  [{ agentCommand: 'true', secrets: ['sk-a-value'] }, 'A variable that --secret names is not set'],
  [{ agentCommand: 'true', overlay: 'no-such-folder' }, 'There is no folder'],
  [{ agentCommand: 'true', agentDirs: ['/'] }, 'would show the agent the dataset'],
])('%j is refused', async (given, message) => {
  const options = { out: 'run', ...given };
  const setUp = async () => {
    checkOptions(options);
    await makeSetup(options, 'dataset');
  };
  await expect(setUp()).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringContaining(message),
  });
});

test.each([
  ['Done.\nFINISHED: yes\n', true],
  ['All tests pass. **Finished:** Yes.', true],
  ['FINISHED: no', false],
  ['FINISHED: yes\nOn second thought, it is not.', null],
  [promptFor('TASK.md', true), null],
  [null, null],
])('the claim of %j is %s', (message, claim) => {
  expect(claimOf(message)).toBe(claim);
});

test('mini-swe-agent warns of its cost limit, unless that is off', () => {
  const { caution } = PRESETS['mini-swe-agent'];
  for (const args of [[], ['--cost-limit=0.5']])
    expect(caution?.(args)).toContain('price LiteLLM does not know');
  for (const args of [['--cost-limit=0'], ['-l', '0']]) expect(caution?.(args)).toBeUndefined();
});

test('any bytes of a patch survive JSON', () => {
  const piece = fc.oneof(
    fc.uint8Array().map(Buffer.from),
    fc.string({ unit: 'binary' }).map((line) => Buffer.from(`\n${line}\n`)),
  );
  const survives = fc.property(fc.array(piece), (pieces) => {
    const patch = Buffer.concat(pieces);
    const line = Buffer.from(JSON.stringify({ instance_id: 'a', model_patch: patchText(patch) }));
    expect(patchBytes(JSON.parse(String(line)))).toEqual(patch);
  });
  fc.assert(survives, { seed: 1 });
});

const lines = (...events: unknown[]) =>
  `noise\n${events.map((event) => JSON.stringify(event)).join('\n')}\n{"cut`;
const tokens = { prompt_tokens: 30, completion_tokens: 5 };

test.each([
  {
    name: 'codex',
    cost_usd: null,
    files: {
      'stdout.log': lines(
        { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } },
        { type: 'turn.completed', usage: { input_tokens: 30, cached_input_tokens: 20, output_tokens: 5 } },
      ),
    },
  },
  {
    name: 'claude-code',
    cost_usd: 0.25,
    files: {
      'stdout.log': lines({
        ...{ type: 'result', result: 'Done.', total_cost_usd: 0.25 },
        modelUsage: {
          large: { inputTokens: 4, cacheReadInputTokens: 20, outputTokens: 4 },
          small: { inputTokens: 1, cacheCreationInputTokens: 5, outputTokens: 1 },
        },
      }),
    },
  },
  {
    name: 'mini-swe-agent',
    cost_usd: 0.25,
    files: {
      'trajectory.json': JSON.stringify({
        info: { model_stats: { instance_cost: 0.25 } },
        messages: [
          { role: 'user', content: [{ text: 'Build it.' }] },
          { role: 'assistant', content: 'Done.', extra: { response: { usage: tokens } } },
          { role: 'exit', content: '', extra: {} },
        ],
      }),
    },
  },
  {
    name: 'openhands',
    cost_usd: 0.25,
    files: {
      'stdout.log': lines({ source: 'agent', action: { kind: 'FinishAction', message: 'Done.' } }),
      'conversations/1/base_state.json': JSON.stringify({
        stats: { usage_to_metrics: { agent: { accumulated_cost: 0.25, accumulated_token_usage: tokens } } },
      }),
    },
  },
] as const)('the records of $name are read', ({ name, cost_usd, files }) => {
  const records = new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
  const { readReport } = PRESETS[name];
  expect(readReport(records)).toEqual({ lastMessage: 'Done.', input_tokens: 30, output_tokens: 5, cost_usd });
  expect(Object.values(readReport(new Map()))).toEqual([null, null, null, null]);
});
