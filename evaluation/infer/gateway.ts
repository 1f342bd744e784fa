import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { type Duplex, pipeline } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { type CallFailure, ReplyWatcher, type Traffic } from './traffic.js';

export const MODEL_PATH = '/model';
export const ORACLE_PATH = '/oracle';

const LONGEST_QUESTION = 10_000;

/** `..` in any spelling that a server might resolve. */
const PARENT_FOLDER = /(\.|%(25)*2e){2}/i;

/** Agents count tokens on the side, and go on if a server cannot. */
const SIDE_CALL = /\/(count_tokens|input_tokens|tokenize)$/;

export interface Routes {
  /** With no slash at its end. */
  modelUrl: string | undefined;
  ask: ((question: string) => Promise<string>) | undefined;
}

/** All that an agent can reach: an HTTP server with two routes. It has no port: `accept` gives it connections. */
export class Gateway {
  readonly traffic: Traffic = { answered: 0, lastFailure: undefined };
  readonly #questions: Promise<void>[] = [];
  readonly #server = createServer((request, response) => this.#route(request, response));

  constructor(private readonly routes: Routes) {}

  accept(connection: Duplex): void {
    this.#server.emit('connection', connection);
  }

  /** Once the connections are closed: waits until `traffic` is final, and the oracle has logged every question. */
  async settle(): Promise<void> {
    await setImmediate();
    await Promise.all(this.#questions);
  }

  #route(request: IncomingMessage, response: ServerResponse): void {
    const { modelUrl, ask } = this.routes;
    const { url = '', method } = request;
    const [path = ''] = url.split('?');
    if (modelUrl && `${path}/`.startsWith(`${MODEL_PATH}/`) && !PARENT_FOLDER.test(path))
      this.#forward(request, response, new URL(modelUrl + url.slice(MODEL_PATH.length)));
    else if (ask && path === ORACLE_PATH && method === 'POST')
      this.#questions.push(answer(request, response, ask).catch(() => void response.destroy()));
    else reply(response, 403, 'This address is not open to the agent.');
  }

  #forward(request: IncomingMessage, response: ServerResponse, target: URL): void {
    const { method } = request;
    // Other methods only probe the server, or list its models.
    let isOpen = method === 'POST' && !SIDE_CALL.test(target.pathname);
    const end = (failure: CallFailure | undefined): void => {
      if (!isOpen) return;
      isOpen = false;
      this.traffic.lastFailure = failure;
      if (!failure) this.traffic.answered++;
    };
    const fail = (cause: string): void => end({ cause, blame: 'provider' });

    let watcher: ReplyWatcher | undefined;
    const send = target.protocol === 'https:' ? httpsRequest : httpRequest;
    // Not compressed, so that an error in the reply can be seen.
    const headers = { ...request.headers, host: target.host, 'accept-encoding': 'identity' };
    const call = send(target, { method, headers }, (answer) => {
      const { statusCode = 502 } = answer;
      watcher = new ReplyWatcher(statusCode);
      answer.on('data', (chunk: Buffer) => watcher?.add(chunk));
      answer.on('end', () => end(watcher?.failure()));
      answer.on('error', () =>
        end(watcher?.failure() ?? { cause: 'its reply broke off', blame: 'provider' }),
      );
      pipeline(answer, response.writeHead(statusCode, answer.headers), () => {});
    });
    call.on('error', (error: NodeJS.ErrnoException) => {
      const cause = error.code ?? error.message;
      fail(cause);
      if (response.destroyed || response.headersSent) response.destroy();
      else reply(response, 502, `The model's endpoint cannot be reached (${cause}).`);
    });
    response.on('close', () => {
      // The agent has hung up, or its time is over. That is the provider's fault only if it never said a word.
      if (watcher) end(watcher.failure());
      else if (this.traffic.answered === 0) fail('it sent no reply');
      isOpen = false;
      if (!response.writableFinished) call.destroy();
    });
    request.pipe(call);
  }
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  ask: (question: string) => Promise<string>,
): Promise<void> {
  let question = '';
  for await (const text of request.setEncoding('utf8'))
    question = (question + text).slice(0, LONGEST_QUESTION);
  if (question.trim() === '') reply(response, 400, 'Give a question.');
  else reply(response, 200, await ask(question.trim()));
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
