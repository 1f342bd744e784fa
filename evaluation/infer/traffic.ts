import { StringDecoder } from 'node:string_decoder';
import { z } from 'zod';
import { parseIfValid } from '../../base/json.js';

/** How one call of the model failed. */
export interface CallFailure {
  cause: string;
  /** A request that is too long or malformed is the agent's own doing. */
  blame: 'provider' | 'request';
}

/** How an agent's calls of its model went. */
export interface Traffic {
  answered: number;
  /** That of the last call to end, if it failed. */
  lastFailure: CallFailure | undefined;
}

const LONGEST_TEXT = 2 ** 20;
const QUOTED_CHARACTERS = 200;

/** OpenAI sends a spent quota with the status of a rate limit, and Anthropic with that of a bad request. */
const SPENT =
  /insufficient[_ ](quota|credits?|balance|funds)|credit balance|out of credits?|billing|exceeded your (current )?quota|budget.{0,20}exceeded|usage limit/i;
const TOO_LONG = /context.(length|size|window)|(prompt|input|request).{0,20}too.(long|large)/i;
const REQUEST_STATUSES = [400, 404, 405, 413, 422];

const word = z.coerce.string().nullish();
const detailSchema = z.union([
  z.string().min(1),
  z
    .object({ code: word, type: word, message: word })
    .transform(({ code, type, message }) => [code ?? type, message].filter(Boolean).join(': '))
    .pipe(z.string().min(1)),
]);

/** An error as the APIs of OpenAI and Anthropic, and the servers that copy them, send it. */
const errorSchema = z.union([
  z.object({ error: detailSchema }).transform(({ error }) => error),
  z.object({ response: z.object({ error: detailSchema }) }).transform(({ response }) => response.error),
  z
    .object({ type: z.enum(['error', 'response.failed']), code: word, message: word })
    .transform(({ type, code, message }) => [code ?? type, message].filter(Boolean).join(': ')),
  z
    .object({ choices: z.tuple([z.object({ finish_reason: z.literal('error') })], z.unknown()) })
    .transform(() => 'the reply ended with an error'),
]);

/** Looks for an error in a reply as it passes. A stream has begun with status 200 by the time that it fails. */
export class ReplyWatcher {
  readonly #decoder = new StringDecoder();
  #start = '';
  #line = '';
  #event = '';
  #error: string | undefined;

  constructor(private readonly status: number) {}

  add(chunk: Buffer): void {
    const text = this.#decoder.write(chunk);
    if (this.#start.length < LONGEST_TEXT) this.#start += text;
    const lines = (this.#line + text).split('\n');
    this.#line = (lines.pop() ?? '').slice(0, LONGEST_TEXT);
    for (const line of lines) this.#readLine(line);
  }

  /** Call it once the reply has ended. */
  failure(): CallFailure | undefined {
    this.#readLine(this.#line);
    const { status } = this;
    const error = this.#error ?? parseIfValid(this.#start, errorSchema);
    if (status < 300 && error === undefined) return undefined;
    const said = (error ?? this.#start).replace(/\s+/g, ' ').trim().slice(0, QUOTED_CHARACTERS);
    const place = status < 300 ? `an error inside a reply of status ${status}` : `status ${status}`;
    const cause = said ? `${place}, "${said}"` : place;
    if (status === 402 || SPENT.test(said))
      return { cause: `the account's quota or credit is spent: ${cause}`, blame: 'provider' };
    const isRequest = status < 300 ? TOO_LONG.test(said) : REQUEST_STATUSES.includes(status);
    return { cause, blame: isRequest ? 'request' : 'provider' };
  }

  /** Server-sent events, or JSON lines. */
  #readLine(line: string): void {
    if (line.startsWith('event:')) this.#event = line.slice('event:'.length).trim();
    else if (line.trim() === '') this.#event = '';
    else if (this.#event === 'error' || /error|failed/.test(line)) {
      const data = line.replace(/^data:/, '');
      this.#error ??= parseIfValid(data, errorSchema) ?? (this.#event === 'error' ? data : undefined);
    }
  }
}
