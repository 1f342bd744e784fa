import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';
import { cli, cliVariables, newFolder } from '../../support/cli.js';
import { rangesDataset } from './ranges.js';

const QUESTION = 'What does frange raise?';
const ANSWER = "`frange`: Raises `ValueError('bad step')` when `step == 0`.";

async function setUp() {
  const log = join(newFolder(), 'new folder', 'log.json');
  const flags = ['--dataset', (await rangesDataset()).dir, '--log', log];
  return {
    log,
    flags,
    ask: (...args: string[]) => cli(['oracle', 'ask', ...flags, ...args]),
    readLog: () => JSON.parse(readFileSync(log, 'utf8')),
  };
}

async function connect(...args: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [packagePath('dist', 'cli', 'main.js'), 'oracle', 'serve', 'ranges', ...args],
      env: cliVariables(),
    }),
  );
  return { client, ask: (question: unknown) => client.callTool({ name: 'ask', arguments: { question } }) };
}

test('the log carries the conversation and its settings from one command to the next', async () => {
  const { ask, readLog } = await setUp();
  const first = await ask(
    'ran',
    QUESTION,
    '--spec',
    'fuzzy-3',
    '--no-interface',
    '--persona',
    'terse',
    '--json',
  );
  expect(JSON.parse(first.stdout)).toEqual({ answer: ANSWER, facts: ['frange-zero'], questions_left: 15 });
  expect((await ask('ranges', QUESTION)).stdout).toBe('See above.\n\n(14 questions left)');
  expect(readLog()).toMatchObject({
    format: 1,
    task: 'ranges',
    spec: 'fuzzy-3',
    interface: false,
    persona: 'terse',
    summary: { held_back: 13, recovered: 1, recovered_share: 1 / 13, questions: 2, wasted: 1 },
    turns: [{ question: QUESTION, outcome: 'answered', answer: ANSWER }, { outcome: 'repeated' }],
  });
});

test("bad input, another conversation's log and a file that is no log are refused untouched", async () => {
  const { ask, log, readLog } = await setUp();
  const refusal = (cause: string) => ({ exitCode: 2, stderr: expect.stringContaining(cause) });
  await ask('ranges', QUESTION);
  expect(await ask('other', QUESTION)).toMatchObject(refusal('its task is ranges, not other'));
  expect(await ask('ranges', QUESTION, '--spec', 'full')).toMatchObject(refusal('its spec is fuzzy-1'));
  expect(await ask('ranges', ' ')).toMatchObject(refusal('cannot be empty'));
  expect(await ask('ranges', QUESTION, '--log', newFolder())).toMatchObject(refusal('not a regular file'));
  expect(readLog().turns).toHaveLength(1);

  writeFileSync(log, '["mine"]');
  expect(await ask('ranges', QUESTION)).toMatchObject(refusal('is not an oracle log'));
  expect(readLog()).toEqual(['mine']);
});

test('an MCP client gets one tool, and a bad call costs no question', async () => {
  const { client, ask } = await connect('--dataset', (await rangesDataset()).dir);
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'ask', inputSchema: { required: ['question'] } },
  ]);
  for (const question of [' ', 7]) expect(await ask(question)).toMatchObject({ isError: true });
  expect(await ask(QUESTION)).toEqual({
    content: [{ type: 'text', text: `${ANSWER}\n\nQuestions left: 15` }],
    structuredContent: { answer: ANSWER, facts: ['frange-zero'], questions_left: 15 },
  });
});

test('questions asked at once, of the server and the command, share one budget', async () => {
  const { ask, flags, readLog } = await setUp();
  const server = await connect(...flags);
  await Promise.all([
    ...Array.from({ length: 14 }, () => server.ask('Hello?')),
    ask('ranges', 'Hello?'),
    ask('ranges', 'Hello?'),
  ]);
  const { exitCode, stdout } = await ask('ranges', QUESTION, '--json');
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ answer: 'You have no questions left.', facts: [], questions_left: 0 });
  expect(readLog().summary).toMatchObject({ questions: 17, recovered: 0 });
});

test('the server answers what is under way when its client hangs up, and then ends', async () => {
  const server = cli(['oracle', 'serve', 'ranges', ...(await setUp()).flags]);
  const params = { name: 'ask', arguments: { question: QUESTION } };
  server.stdin.end(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
  const { exitCode, stdout } = await server;
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout).result.structuredContent.answer).toBe(ANSWER);
});

test('the server ends when it is told to', async () => {
  const server = cli(['oracle', 'serve', 'ranges', ...(await setUp()).flags]);
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })}\n`);
  server.stdout.once('data', () => server.kill('SIGTERM'));
  expect((await server).exitCode).toBe(130);
});
