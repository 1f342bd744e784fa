import { fingerprint } from '../../base/fingerprint.js';
import { Memo } from '../../base/memo.js';
import { type Prompt, parseReply } from './prompt.js';
import type { Server } from './server.js';
import { addTokens, NO_TOKENS, type Tokens } from './tokens.js';

/** Asks a model questions whose answers only have to fit a schema, and asks each once. */
export class CachingClient {
  tokens: Tokens = NO_TOKENS;
  readonly #answers = new Memo(fingerprint('answers'));
  /** Without this, two callers that ask the same thing at once could get different answers. */
  readonly #asked = new Map<string, Promise<unknown>>();

  constructor(
    private readonly server: Server,
    private readonly warn: (message: string) => void,
  ) {}

  /** Undefined means that the model gave no usable answer, so the caller keeps its own. */
  ask<T>(job: Prompt<T>): Promise<T | undefined> {
    const key = fingerprint(this.server.url, this.server.model, job.instructions, job.input);
    if (!this.#asked.has(key)) this.#asked.set(key, this.#fetch(job, key));
    return this.#asked.get(key) as Promise<T | undefined>;
  }

  async #fetch<T>(job: Prompt<T>, key: string): Promise<T | undefined> {
    const cached = job.schema.safeParse(await this.#answers.recall(key));
    if (cached.success) return cached.data;

    const completion = await this.server.complete(job);
    if (completion.status === 'given-up') return undefined;
    if (completion.status === 'replied') this.tokens = addTokens(this.tokens, completion.tokens);
    const reply = completion.status === 'replied' ? parseReply(completion.text, job.schema) : completion;
    if (reply.status !== 'valid') {
      this.warn(`The model ${this.server.model} was of no help with ${job.topic}: ${reply.cause}.`);
      return undefined;
    }
    await this.#answers.keep(key, reply.answer);
    return reply.answer;
  }
}
