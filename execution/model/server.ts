import OpenAI from 'openai';
import PQueue from 'p-queue';
import { UsageError } from '../../base/errors.js';
import { chat, type Reply } from './chat.js';
import type { Prompt } from './prompt.js';

export interface ServerOptions {
  model: string;
  /** Defaults to `OPENAI_BASE_URL`, then to OpenAI's own. */
  baseUrl?: string;
  /** The seconds that one answer may take, retries included. Defaults to the question's own limit. */
  timeout?: number;
  /** The most questions at a time. */
  atOnce?: number;
  signal: AbortSignal;
}

export type Completion =
  | Reply
  /** `given-up` repeats the cause of an earlier failure. Nothing was sent. */
  | { status: 'failed' | 'given-up'; cause: string };

export interface Server {
  url: string;
  model: string;
  /** Rejects only when the signal aborts. */
  complete(job: Prompt): Promise<Completion>;
}

const DEFAULT_SECONDS = 120;
/** A local server answers in turn, so more would spend their time limit in its queue. */
const AT_ONCE = 2;
/** A server that is down must not cost a time-out for every file of a repository. */
const MOST_FAILURES = 3;

/** A model on any server that speaks OpenAI's Chat Completions. Nothing is sent until it is asked. */
export function openServer({ model, baseUrl, timeout, atOnce = AT_ONCE, signal }: ServerOptions): Server {
  const connection = { client: openClient(baseUrl), model };
  const queue = new PQueue({ concurrency: atOnce });
  let failures = 0;
  let finalCause: string | undefined;

  async function complete(job: Prompt): Promise<Completion> {
    signal.throwIfAborted();
    if (finalCause) return { status: 'given-up', cause: finalCause };
    const result = await chat(connection, job, {
      seconds: timeout ?? job.seconds ?? DEFAULT_SECONDS,
      signal,
    });
    if (result.status === 'replied') failures = 0;
    // One file that is too long for the model says nothing of the next.
    if (result.status === 'replied' || result.blame === 'request') return result;
    if (result.blame === 'quota') finalCause = `${result.cause}. It is asked no more`;
    else if (++failures >= MOST_FAILURES)
      finalCause = `${result.cause}. After ${MOST_FAILURES} failures it is asked no more`;
    return { status: 'failed', cause: finalCause ?? result.cause };
  }
  return { url: connection.client.baseURL, model, complete: (job) => queue.add(() => complete(job)) };
}

/** Throws what `openServer` would, for a command that opens it only after other work. */
export function checkServer(baseUrl: string | undefined): void {
  openClient(baseUrl);
}

function openClient(baseURL = process.env.OPENAI_BASE_URL || undefined): OpenAI {
  const key = process.env.OPENAI_API_KEY?.trim();
  if (baseURL === undefined && !key)
    throw new UsageError('A model needs a server. Set OPENAI_API_KEY, or OPENAI_BASE_URL for your own.');
  if (baseURL !== undefined && !isPlainAddress(baseURL)) {
    throw new UsageError(
      "The model's base URL must be like http://localhost:8080/v1, with any key in OPENAI_API_KEY.",
    );
  }
  return new OpenAI({
    baseURL: baseURL ?? null,
    // The client insists on a key, and local servers need none.
    apiKey: key || 'not-needed',
    // Its own waits between retries cannot be interrupted.
    maxRetries: 0,
    // Each question has a limit of its own. This is the longest that a timer can be.
    timeout: 2 ** 31 - 1,
  });
}

function isPlainAddress(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && username + password === '';
}
