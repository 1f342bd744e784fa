import { setImmediate as tick } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { chooseAddress, refuseBrowsers, requireToken } from '../../../evaluation/serve/access.js';
import { BoundedQueue } from '../../../evaluation/serve/queue.js';
import { Recent } from '../../../evaluation/serve/recent.js';

const token = 'a-token-that-is-long-enough';

describe('access', () => {
  test.each(['127.0.0.1', '127.8.9.10', '::1', '::ffff:127.0.0.1'])('%s needs no token', async (host) => {
    expect(await chooseAddress({ host })).toBe(host);
  });

  // Nothing listens or connects here: an address is only checked.
  test.each(['0.0.0.0', '::', '192.0.2.1'])('%s needs a token', async (host) => {
    await expect(chooseAddress({ host })).rejects.toThrow(/needs a token. Set FEATCARVE_TOKEN/);
    expect(await chooseAddress({ host, token })).toBe(host);
  });

  test.each(['short', `${token} `, `${token}é`])('%j is no token', async (token) => {
    await expect(chooseAddress({ host: '127.0.0.1', token })).rejects.toThrow(/16 or more ASCII/);
  });

  const check = (headers: Record<string, string>, token?: string) => () =>
    refuseBrowsers(new Headers(headers), { host: '127.0.0.1', token });

  test.each(['127.0.0.1:8642', 'LOCALHOST', '[::1]:80'])('a program may call %s', (host) => {
    expect(check({ host })).not.toThrow();
  });

  test.each<Record<string, string>>([
    { host: '127.0.0.1', origin: 'https://page.example' },
    { host: '127.0.0.1', origin: 'null' },
    { host: '127.0.0.1', 'sec-fetch-site': 'cross-site' },
    { host: 'page.example:8642' },
    { host: '127.0.0.1.page.example' },
  ])('a web page may not: %j', (headers) => {
    expect(check(headers)).toThrow(expect.objectContaining({ kind: 'forbidden' }));
  });

  test('with a token, any name will do, and only that token', () => {
    expect(check({ host: 'grader.example' }, token)).not.toThrow();
    const send = (authorization: string) => () =>
      requireToken(new Headers({ authorization }), { host: '', token });
    expect(send(`bearer ${token}`)).not.toThrow();
    expect(send(`Bearer ${token}x`)).toThrow('The token is wrong.');
    expect(send(token)).toThrow(/Authorization: Bearer/);
  });
});

test('a queue refuses what it has no place for, and frees the place of a request that leaves', async () => {
  const queue = new BoundedQueue(1, 1, 'Wait.');
  const [first, second, third] = [new AbortController(), new AbortController(), new AbortController()];
  const started: string[] = [];
  let finish = () => {};
  const running = queue.run(first.signal, () => new Promise<void>((resolve) => (finish = resolve)));
  const leaving = queue.run(second.signal, async () => started.push('second'));
  await expect(queue.run(third.signal, async () => {})).rejects.toThrow('1 running, 1 waiting. Wait.');

  second.abort(new Error('gone'));
  await expect(leaving).rejects.toThrow('gone');
  const next = queue.run(third.signal, async () => started.push('third'));
  // Work that has started keeps its job until it ends.
  first.abort();
  await tick();
  expect(started).toEqual([]);
  finish();
  await Promise.all([running, next, queue.idle()]);
  expect([started, queue.running, queue.waiting]).toEqual([['third'], 0, 0]);
});

test('the values that were used last are kept, and failures are not', async () => {
  const recent = new Recent<string>(2);
  const made: string[] = [];
  for (const key of ['a', 'b', 'a', 'c', 'a', 'b']) await recent.get(key, async () => `${made.push(key)}`);
  expect(made).toEqual(['a', 'b', 'c', 'b']);
  await expect(recent.get('d', () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect(await recent.get('d', async () => 'yes')).toBe('yes');
});
