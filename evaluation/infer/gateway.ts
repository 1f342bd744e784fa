import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { type Duplex, pipeline } from 'node:stream';

export const MODEL_PATH = '/model';
export const ORACLE_PATH = '/oracle';

const LONGEST_QUESTION = 10_000;

/** `..` in any spelling that a server might resolve. */
const PARENT_FOLDER = /(\.|%(25)*2e){2}/i;

export interface Routes {
  /** With no slash at its end. */
  modelUrl: string | undefined;
  ask: ((question: string) => Promise<string>) | undefined;
}

/** How an agent's calls of its model went. */
export interface Traffic {
  answered: number;
  lastFailure: string | undefined;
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

  /** Waits until the oracle has logged every question. */
  async settle(): Promise<void> {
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
    const { method, headers } = request;
    const send = target.protocol === 'https:' ? httpsRequest : httpRequest;
    const call = send(target, { method, headers: { ...headers, host: target.host } }, (answer) => {
      const { statusCode = 502 } = answer;
      // Other methods only probe the server, or list its models.
      if (method === 'POST' && statusCode < 300) this.traffic.answered++;
      else if (method === 'POST') this.traffic.lastFailure = `status ${statusCode}`;
      pipeline(answer, response.writeHead(statusCode, answer.headers), () => {});
    });
    call.on('error', (error: NodeJS.ErrnoException) => {
      if (response.destroyed || response.headersSent) return void response.destroy();
      this.traffic.lastFailure = error.code ?? error.message;
      reply(response, 502, `The model's endpoint cannot be reached (${this.traffic.lastFailure}).`);
    });
    response.on('close', () => response.writableFinished || call.destroy());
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
