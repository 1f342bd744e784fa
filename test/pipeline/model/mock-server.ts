import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export type Behaviour = (response: ServerResponse, request: Received) => void;
type Fixed = (response: ServerResponse) => void;

export interface Received {
  url?: string;
  authorization?: string;
  body: { model: string; messages: { role: string; content: string }[]; response_format?: unknown };
}

export const sends =
  (status: number, body: unknown, headers = {}): Fixed =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

/** What each answer costs. */
export const TOKENS = { input: 100, output: 10 };

export const says = (content: string | object | null): Fixed =>
  sends(200, {
    choices: [{ message: { content: content instanceof Object ? JSON.stringify(content) : content } }],
    usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
  });

export const fails = (status: number, message: string, retryAfter = '0'): Fixed =>
  sends(status, { error: { message } }, { 'retry-after': retryAfter });

/** A chat server on loopback, for one test. It behaves in each way once, and in the last from then on. */
export async function mockServer(...behaviours: Behaviour[]) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Received['body'];
    const latest = { url: request.url, authorization: request.headers.authorization, body };
    received.push(latest);
    (behaviours[received.length - 1] ?? behaviours.at(-1))?.(response, latest);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, received };
}
