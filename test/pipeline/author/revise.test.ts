import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openDataset } from '../../../index.js';
import { cli, newFolder } from '../../support/cli.js';
import { type Carved, carve } from '../../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../../support/shop.js';
import { type Behaviour, mockServer, says, TOKENS } from '../model/mock-server.js';

const TITLE = 'Take a percentage off a price';
const RULE = 'The discount is a share out of 100, and a fraction of a coin is dropped.';

const answer = (rule: string) => ({
  title: TITLE,
  facts: [
    { section: 'request', level: 'fuzzy-1', text: 'We cannot hold a sale yet. Please add `discounted`.' },
    { section: 'behaviour', level: 'full', text: `- ${rule}`, tests: ['t1', 't2', 't3'] },
  ],
});
const GOOD = answer(RULE);
const RETOLD = answer('It returns `price * remaining // 100`.');
const LEVELS = ['--levels', '1,2'];

let carved: Carved;

beforeAll(async () => {
  carved = await carve(await repositoryOf(shop), DISCOUNT, LEVELS);
});

async function setUp(...behaviours: Behaviour[]) {
  const dataset = join(newFolder(), 'dataset');
  cpSync(carved.dataset, dataset, { recursive: true });
  const { baseUrl, received } = await mockServer(...behaviours);
  // Each test has a model of its own, since they share the cache and may get the same port.
  const model = ['--model', `mock-${crypto.randomUUID()}`, '--model-url', baseUrl];
  async function revise(...flags: string[]) {
    const { exitCode, stdout, stderr } = await cli(['revise', '--json', '--dataset', dataset, ...flags]);
    return { exitCode, stderr, ...JSON.parse(stdout) };
  }
  async function stored(level: 1 | 2 = 1) {
    const opened = await openDataset(dataset);
    const [task = carved.task] = await opened.tasks({ level });
    return opened.taskFiles(task);
  }
  return { dataset, model, received, revise, stored };
}

test('a model is told what the gates refuse, and its next answer is stored and cached', async () => {
  const { model, received, revise, stored } = await setUp(says(RETOLD), says(GOOD));
  const tokens = { input: 2 * TOKENS.input, output: 2 * TOKENS.output };
  expect(await revise(...model, '--level', '1')).toMatchObject({
    exitCode: 0,
    tasks: [{ id: carved.task.id, status: 'revised', statement_by: 'model', title: TITLE, tries: 2 }],
    tokens,
  });

  const [, input, earlier, objection] = received[1]?.body.messages ?? [];
  for (const text of ['remaining = 100 - percent', 'discounted(99, 10) == 89', `t3: ${DISCOUNT_TESTS[2]}`])
    expect(input?.content).toContain(text);
  expect(earlier).toEqual({ role: 'assistant', content: JSON.stringify(RETOLD) });
  expect(objection?.content).toMatch(/Fact 2 .*price \* remaining.*black_box/);
  expect(JSON.stringify(received[0]?.body.response_format)).not.toContain('"default"');

  const { task, specs, facts } = await stored();
  expect(task.digest).not.toBe(carved.task.digest);
  expect(task.flags).toEqual(carved.task.flags);
  expect(specs.full).toContain(`- ${RULE}`);
  expect(specs['fuzzy-2']).toContain('def discounted(price, percent)');
  expect(specs['fuzzy-1']).toContain('shop/prices.py');
  expect(specs['fuzzy-3']).not.toContain(RULE);
  expect(facts.find(({ text }) => text === RULE)?.tests).toEqual(DISCOUNT_TESTS);

  expect((await revise(...model, '--level', '1')).tasks).toMatchObject([{ status: 'unchanged', tries: 0 }]);
  expect(received).toHaveLength(2);
});

test('after three refused answers the generated statement stays, with a warning', async () => {
  const { model, received, revise, stored } = await setUp(says('As a language model…'), says(RETOLD));
  const { exitCode, stderr, tasks } = await revise(...model, carved.task.id);
  expect({ exitCode, tasks }).toMatchObject({ exitCode: 1, tasks: [{ status: 'failed', tries: 3 }] });
  expect(stderr).toMatch(/warning: .* keeps its statement.*3 answers were refused/);
  expect(received).toHaveLength(3);
  expect((await stored()).task).toEqual(carved.task);
});

test("extract writes each task's statement, and only naming a task replaces a curator's", async () => {
  const { dataset, model, revise, stored } = await setUp(says({ ...GOOD, subjects: ['discounted'] }));
  const draft = join(newFolder(), 'draft.md');
  await cli(['draft', carved.task.id, '--dataset', dataset, '--out', draft]);
  writeFileSync(draft, readFileSync(draft, 'utf8').replace(/^# .*/m, '# Hold a sale'));
  expect((await revise(carved.task.id, '--from', draft)).status).toBe('revised');

  const { task, stderr } = await carve(carved.repo, DISCOUNT, [...LEVELS, ...model], { out: dataset });
  expect(task).toMatchObject({ statement_by: 'curator', title: 'Hold a sale' });
  expect(stderr).toMatch(/wrote 1 of 2 statements, and used \d+ input and \d+ output tokens/);
  const fromScratch = await stored(2);
  expect(fromScratch.task).toMatchObject({ statement_by: 'model', title: TITLE });
  expect(fromScratch.specs['fuzzy-1']).toContain('The workspace is empty');

  expect((await revise(...model, '--level', '1')).tasks).toMatchObject([{ status: 'curated' }]);
  expect((await revise(...model, '--task-id', task.id)).tasks).toMatchObject([{ statement_by: 'model' }]);
});

test('an agent gets the material and the objections as files, and can run the solved code', async () => {
  const { revise, stored } = await setUp();
  const write = (value: object) => `printf %s '${JSON.stringify(value)}' >answer.json`;
  const command = `set -e; python -c 'from shop.prices import discounted'; cd featcarve-statement
grep -q remaining gold.patch; grep -q test_half tests.patch; grep -q t3: notes.md; test -s instructions.md -a -s facts.json
echo '{"input_tokens": 7, "output_tokens": 3}' >"$FEATCARVE_RECORDS/usage.json"
if grep -qs black_box objections.md && test -s refused.json; then ${write(GOOD)}; else ${write(RETOLD)}; fi`;
  expect(await revise('--agent-command', command, '--level', '1')).toMatchObject({
    tasks: [{ status: 'revised', statement_by: 'agent', tries: 2 }],
    tokens: { input: 14, output: 6 },
  });
  expect((await stored()).specs.full).toContain(RULE);

  const idle = await revise('--agent-command', 'echo No key >&2; exit 3', '--level', '1');
  expect(idle.tasks).toMatchObject([
    { status: 'failed', tries: 1, error: expect.stringContaining('No key') },
  ]);
  expect((await stored()).specs.full).toContain(RULE);
});

test.each([
  [['--model', 'mock', '--secret', 'KEY'], 'are for an agent'],
  [['--model', 'mock', '--reset'], 'cannot be used with'],
])('the flags %j are refused', async (flags, cause) => {
  const { exitCode, stderr } = await cli(['revise', '--dataset', carved.dataset, ...flags]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining(cause) });
});
