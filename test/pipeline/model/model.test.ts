import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { UsageError } from '../../../base/errors.js';
import { fingerprint } from '../../../base/fingerprint.js';
import { cachePath } from '../../../base/locations.js';
import { type ModelOptions, openModel } from '../../../pipeline/model/model.js';
import { scratchFolder, setVariable } from '../../support/git-fixtures.js';
import { type Behaviour, fails, mockServer, says, sends, TOKENS } from './mock-server.js';

const FILE = { file: 'tests/test_area.py', text: 'assert area(Box(2))', names: ['Box', 'area', 'volume'] };
const AREA = says({ subjects: ['area'] });

beforeEach(() => {
  setVariable('FEATCARVE_CACHE', scratchFolder());
  setVariable('OPENAI_API_KEY', 'test-key');
  setVariable('OPENAI_BASE_URL', '');
});

function open(baseUrl: string | undefined, options: Partial<ModelOptions> = {}) {
  const warnings: string[] = [];
  const { signal } = new AbortController();
  const model = openModel({
    model: 'small',
    baseUrl,
    signal,
    warn: (text) => warnings.push(text),
    ...options,
  });
  return { ...model, warnings };
}

test('the subjects come back once each, in the order of the names', async () => {
  const { baseUrl, received } = await mockServer(says({ subjects: ['volume', 'area', 'area'] }));
  const model = open(baseUrl);
  expect(await model.chooseSubjects(FILE)).toEqual(['area', 'volume']);
  expect(await model.chooseSubjects({ ...FILE, names: [] })).toEqual([]);
  expect(model.warnings).toEqual([]);
  expect(received).toMatchObject([
    { url: '/v1/chat/completions', authorization: 'Bearer test-key', body: { model: 'small' } },
  ]);
  expect(received[0]?.body.messages[1]?.content).toContain(FILE.text);
  expect(JSON.stringify(received[0]?.body.response_format)).toContain(JSON.stringify(FILE.names));
});

test('an answer is found among thoughts and fences', async () => {
  const { baseUrl } = await mockServer(says('<think>{?}</think>Here:\n```json\n{"subjects": ["area"]}\n```'));
  expect(await open(baseUrl).chooseSubjects(FILE)).toEqual(['area']);
});

test('a model that refuses a temperature gets one request, and its tokens are counted once', async () => {
  const refusal = { error: { message: "Unsupported value: 'temperature'", code: 'unsupported_value' } };
  const { baseUrl, received } = await mockServer((response, { body }) =>
    ('temperature' in body ? sends(400, refusal) : AREA)(response),
  );
  const model = open(baseUrl);
  expect(await model.chooseSubjects(FILE)).toEqual(['area']);
  await model.chooseSubjects(FILE);
  expect(received).toHaveLength(1);
  expect(model.tokens()).toEqual(TOKENS);
});

test.each([
  [
    429,
    { message: 'You exceeded your current quota', type: 'insufficient_quota', code: 'insufficient_quota' },
  ],
  [400, { message: 'Your credit balance is too low', type: 'invalid_request_error' }],
  [402, { message: 'Insufficient credits' }],
])('a spent quota with the status %i is named, and costs one request in all', async (status, error) => {
  const { baseUrl, received } = await mockServer(sends(status, { error }));
  const model = open(baseUrl);
  for (const file of 'ab') expect(await model.chooseSubjects({ ...FILE, file })).toBeUndefined();
  expect(received).toHaveLength(1);
  expect(model.warnings).toEqual([expect.stringContaining('quota or credit is spent')]);
  expect(model.warnings[0]).toContain(error.message);
  expect(model.warnings[0]).not.toContain('rate limit');
});

test.each<[string, Behaviour, unknown]>([
  ['an answer', AREA, ['area']],
  ['a wrong key', fails(401, 'Bad key'), '401 Bad key'],
  ['a hang-up', (response) => response.destroy(), 'nothing answers'],
])('%s comes through where the time limit is longer than that of fetch', async (_, behaviour, expected) => {
  const { baseUrl, received } = await mockServer(behaviour);
  const model = open(baseUrl, { timeout: 900 });
  expect((await model.chooseSubjects(FILE)) ?? model.warnings[0]).toEqual(
    typeof expected === 'string' ? expect.stringContaining(expected) : expected,
  );
  expect(received).toMatchObject([{ authorization: 'Bearer test-key', body: { model: 'small' } }]);
});

test('a server named by OPENAI_BASE_URL needs no key', async () => {
  setVariable('OPENAI_BASE_URL', (await mockServer(AREA)).baseUrl);
  setVariable('OPENAI_API_KEY', '');
  expect(await open(undefined).chooseSubjects(FILE)).toEqual(['area']);
});

test.each([undefined, '', 'localhost:8080', 'http://me:s3cret@127.0.0.1/v1'])(
  'with no key, the base URL %s is refused',
  (baseUrl) => {
    setVariable('OPENAI_API_KEY', '');
    expect(() => open(baseUrl)).toThrow(UsageError);
    expect(() => open(baseUrl)).not.toThrow('s3cret');
  },
);

test('answers are cached by model and question, and a damaged entry is asked again', async () => {
  const { baseUrl, received } = await mockServer(AREA);
  const model = open(baseUrl);
  await Promise.all([model.chooseSubjects(FILE), model.chooseSubjects(FILE)]);
  expect(await open(baseUrl).chooseSubjects(FILE)).toEqual(['area']);
  expect(received).toHaveLength(1);

  await open(baseUrl, { model: 'large' }).chooseSubjects(FILE);
  await open(baseUrl).chooseSubjects({ ...FILE, text: 'changed' });
  expect(received).toHaveLength(3);

  const answers = cachePath('runs', fingerprint('answers'));
  for (const name of readdirSync(answers)) writeFileSync(join(answers, name), '{');
  expect(await open(baseUrl).chooseSubjects(FILE)).toEqual(['area']);
  expect(received).toHaveLength(4);
});

test.each<[string, Behaviour, string]>([
  ['a rate limit', fails(429, 'Slow down'), 'the rate limit is reached'],
  ['a rate limit of an hour', fails(429, 'Slow down', '3600'), 'the rate limit is reached'],
  ['a wrong key', fails(401, 'Bad key test-key'), '401 Bad key ***'],
  ['a broken server', fails(500, 'Out of\nmemory'), '500 Out of memory'],
  ['a hang-up', (response) => response.destroy(), 'nothing answers at http://127.0.0.1'],
  ['another kind of server', sends(200, { hello: 'world' }), 'did not send a chat completion'],
  ['no content', says(null), 'not JSON'],
  ['prose', says('It is about area.'), 'not JSON'],
  ['the wrong shape', says({ subjects: 'area' }), 'unusable'],
  ['a name outside the list', says({ subjects: ['area', 'os.system'] }), 'a name that was not offered'],
])('%s gives one warning, and is not cached', async (_, behaviour, cause) => {
  const model = open((await mockServer(behaviour)).baseUrl);
  expect(await model.chooseSubjects(FILE)).toBeUndefined();
  expect(model.warnings).toEqual([expect.stringContaining(cause)]);
  expect(model.warnings[0]).toContain(FILE.file);
  expect(readdirSync(cachePath())).toEqual([]);
});

test.each<[string, Behaviour]>([
  ['before', () => {}],
  ['after', (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{')],
])('a server that stalls %s the headers times out', async (_, behaviour) => {
  const model = open((await mockServer(behaviour)).baseUrl, { timeout: 0.2 });
  expect(await model.chooseSubjects(FILE)).toBeUndefined();
  expect(model.warnings).toEqual([expect.stringContaining('did not answer within 0.2 s')]);
});

test('a busy server is tried again, and one that knows no schemas is asked without from then on', async () => {
  const { baseUrl, received } = await mockServer(fails(429, 'Slow down'), fails(400, 'No schemas'), AREA);
  const model = open(baseUrl);
  expect(await model.chooseSubjects(FILE)).toEqual(['area']);
  expect(model.warnings).toEqual([]);
  await model.chooseSubjects({ ...FILE, file: 'other' });
  expect(received.map(({ body }) => 'response_format' in body)).toEqual([true, true, false, false]);
});

test('a server that keeps failing is given up, and its cached answers still serve', async () => {
  const { baseUrl, received } = await mockServer(AREA, fails(404, 'No such model'));
  await open(baseUrl).chooseSubjects(FILE);
  const model = open(baseUrl);
  for (const file of 'abcde') expect(await model.chooseSubjects({ ...FILE, file })).toBeUndefined();
  expect(received).toHaveLength(4);
  expect(model.warnings.map((text) => text.includes('asked no more'))).toEqual([false, false, true]);
  expect(await model.chooseSubjects(FILE)).toEqual(['area']);
});

test('files that are too long for the model do not make it be given up', async () => {
  const model = open((await mockServer(...Array(3).fill(fails(400, 'Too long')), AREA)).baseUrl);
  for (const file of 'abc') expect(await model.chooseSubjects({ ...FILE, file })).toBeUndefined();
  expect(await model.chooseSubjects(FILE)).toEqual(['area']);
});

test.each([120, 900])('an interruption is no failure of the model, with a limit of %i s', async (timeout) => {
  const controller = new AbortController();
  const { baseUrl } = await mockServer(() => controller.abort());
  const model = open(baseUrl, { signal: controller.signal, timeout });
  await expect(model.chooseSubjects(FILE)).rejects.toMatchObject({ name: 'AbortError' });
  expect(model.warnings).toEqual([]);
});
