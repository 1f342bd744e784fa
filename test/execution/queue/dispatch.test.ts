import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { Redis } from 'ioredis';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { dispatch } from '../../../execution/queue/dispatch.js';
import { type RedisServer, startRedis } from '../../support/redis.js';

const kind = { name: 'echo', request: z.string(), answer: z.string() };

let redis: RedisServer;

beforeAll(async () => {
  redis = await startRedis('password');
  return () => redis.stop();
});

/** Stands before Redis, and passes on the requests that `onRequest` allows. `ended` means that Redis has had them all. */
async function relay(onRequest: (request: string) => boolean) {
  const url = new URL(redis.url);
  const upstream = connect(Number(url.port), url.hostname);
  const ended = new Promise((resolve) => upstream.on('close', resolve));
  const server = createServer((client) => {
    client.on('data', (chunk) => onRequest(String(chunk)) && upstream.write(chunk));
    client.on('error', () => {}).on('close', () => upstream.end());
    upstream.on('data', (chunk) => client.write(chunk));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  url.port = String((server.address() as AddressInfo).port);
  return { url: url.href, ended };
}

/** Sends three orders that no worker takes, and gives the warnings once `signal` has ended it. */
async function sendUntil(signal: AbortSignal, url: string): Promise<string[]> {
  const warnings: string[] = [];
  const report = { note() {}, warn: (message: string) => void warnings.push(message) };
  const sending = dispatch(url, kind, ['a', 'b', 'c'], { signal, report, async onOutcome() {} });
  await expect(sending).rejects.toThrow('aborted');
  return warnings;
}

test('a sender that is interrupted during any one request leaves no job behind', async () => {
  const inspector = new Redis(redis.url);
  onTestFinished(() => inspector.disconnect());
  let mostSent = 0;
  for (let interruptAt = 1; mostSent < 3; interruptAt++) {
    const controller = new AbortController();
    let [requests, sent] = [0, 0];
    const { url, ended } = await relay((request) => {
      if (request.includes('"order"')) sent++;
      if (++requests === interruptAt) controller.abort();
      return true;
    });
    const warnings = await sendUntil(controller.signal, url);
    await ended;
    expect([await inspector.keys('*echo-*'), warnings], `request ${interruptAt}`).toEqual([[], []]);
    mostSent = Math.max(mostSent, sent);
  }
});

test('where Redis has fallen silent, the sender still ends, and says that jobs may be left', async () => {
  const controller = new AbortController();
  const { url } = await relay((request) => {
    if (request.includes('"order"')) controller.abort();
    return !controller.signal.aborted;
  });
  expect(await sendUntil(controller.signal, url)).toEqual([
    expect.stringContaining('may still be in the queue'),
  ]);
});
