import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { findFailure } from '../../../evaluation/infer/failure.js';
import { Gateway } from '../../../evaluation/infer/gateway.js';
import type { Session } from '../../../evaluation/infer/session.js';
import type { Setup } from '../../../evaluation/infer/setup.js';
import { serve } from '../../runtime/setup.js';

type Reply = (response: ServerResponse) => void;

const json =
  (status: number, body: unknown): Reply =>
  (response) =>
    response.writeHead(status).end(JSON.stringify(body, null, 2));

/** In two pieces that part inside a line. */
const stream =
  (text: string): Reply =>
  (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(text.slice(0, -20));
    setTimeout(() => response.end(text.slice(-20)), 5);
  };

const data = (event: unknown) => `data: ${JSON.stringify(event)}\n\n`;
const words = data({ error: null, choices: [{ delta: { content: '{"error": "a test failed"}' } }] });
const answer = stream(`${words}data: [DONE]\n\n`);
const overloaded = stream(
  `${words}event: error\n${data({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } })}`,
);
const failedWith = (code: string) =>
  stream(data({ type: 'response.failed', response: { error: { code, message: 'Sorry.' } } }));
const brokenOff: Reply = (response) => void response.writeHead(200).write(words, () => response.destroy());

async function outcome(replies: Reply[], { claimsFinished = false, lastPath = '/messages' } = {}) {
  const waiting = [...replies];
  const port = await serve((_request, response) => waiting.shift()?.(response));
  const gateway = new Gateway({ modelUrl: `http://127.0.0.1:${port}`, ask: undefined });
  const door = createServer();
  door.removeAllListeners('connection').on('connection', (socket) => gateway.accept(socket));
  await new Promise<void>((resolve) => door.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void door.close());
  for (const left of replies.keys()) {
    const path = left === replies.length - 1 ? lastPath : '/messages';
    const url = `http://127.0.0.1:${(door.address() as AddressInfo).port}/model${path}`;
    await fetch(url, { method: 'POST', body: '{}' })
      .then((response) => response.text())
      .catch(() => {});
  }
  await gateway.settle();
  const session = { traffic: gateway.traffic, ending: { status: 'exited', exitCode: 0 } } as Session;
  return findFailure(session, { hasChanges: true, claimsFinished }, { options: {} } as Setup);
}

test.each<[string, Reply[]]>([
  ['never answered (an error inside a reply of status 200, "overloaded_error: Overloaded")', [overloaded]],
  ['overloaded_error', [answer, overloaded]],
  ['server_error: Sorry.', [answer, failedWith('server_error')]],
  ['502: No upstream', [answer, stream(words + data({ error: { code: 502, message: 'No upstream' } }))]],
  ['No capacity', [answer, json(200, { error: { message: 'No capacity' } })]],
  ['credit is spent', [answer, json(429, { error: { code: 'insufficient_quota' } })]],
  ['credit is spent', [answer, json(400, { error: { message: 'Your credit balance is too low' } })]],
  ['credit is spent', [answer, json(402, {})]],
  ['status 503', [answer, json(503, 'Down')]],
  ['broke off', [answer, brokenOff]],
])('the provider is blamed: %s', async (cause, replies) => {
  expect(await outcome(replies)).toEqual({ blame: 'provider', reason: expect.stringContaining(cause) });
});

test.each<[string, Reply[], Parameters<typeof outcome>[1]?]>([
  ['a reply that speaks of errors', [answer]],
  ['a failure that a second try overcame', [overloaded, json(429, {}), answer]],
  ['a full context', [answer, json(400, { error: { code: 'context_length_exceeded' } })]],
  ['a full context, in a stream', [answer, failedWith('context_length_exceeded')]],
  ['a server that cannot count tokens', [answer, json(500, {})], { lastPath: '/messages/count_tokens' }],
  ['a failure after the work was finished', [answer, overloaded], { claimsFinished: true }],
])('the attempt counts after %s', async (_name, replies, options) => {
  expect(await outcome(replies, options)).toBeUndefined();
});
