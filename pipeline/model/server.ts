import OpenAI from 'openai';
import PQueue from 'p-queue';
import { UsageError } from '../../base/errors.js';
import { chat } from './chat.js';
import type { Prompt } from './prompt.js';

export interface ServerOptions {
  model: string;
  /** Defaults to `OPENAI_BASE_URL`, then to OpenAI's own. */
  baseUrl?: string;
  /** The seconds that one answer may take, retries included. */
  timeout?: number;
  signal: AbortSignal;
}

export type Completion =
  { status: 'replied'; text: string } | { status: 'failed'; cause: string } | { status: 'given-up' };

export interface Server {
  url: string;
  /** Rejects only when the signal aborts. */
  complete(job: Prompt): Promise<Completion>;
}

const DEFAULT_TIMEOUT = 120;
/** A local server answers in turn, so more would spend their time limit in its queue. */
const AT_ONCE = 2;
/** A server that is down must not cost a time-out for every file of a repository. */
const MOST_FAILURES = 3;

export function openServer({ model, baseUrl, timeout = DEFAULT_TIMEOUT, signal }: ServerOptions): Server {
  const client = openClient(baseUrl ?? (process.env.OPENAI_BASE_URL || undefined));
  const queue = new PQueue({ concurrency: AT_ONCE });
  let failures = 0;

  async function complete(job: Prompt): Promise<Completion> {
    signal.throwIfAborted();
    if (failures >= MOST_FAILURES) return { status: 'given-up' };
    const result = await chat({ client, model, timeout, signal }, job);
    if (result.status === 'replied') failures = 0;
    // One file that is too long for the model says nothing of the next.
    else if (!result.isOwnFault && ++failures === MOST_FAILURES) {
      return { status: 'failed', cause: `${result.cause}. After ${failures} failures it is asked no more` };
    }
    return result;
  }
  return { url: client.baseURL, complete: (job) => queue.add(() => complete(job)) };
}

function openClient(baseURL: string | undefined): OpenAI {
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
  });
}

function isPlainAddress(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && username + password === '';
}
