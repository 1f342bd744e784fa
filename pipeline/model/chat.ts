import { setTimeout as sleep } from 'node:timers/promises';
import { APIConnectionError, APIError, type OpenAI } from 'openai';
import { z } from 'zod';
import type { Prompt } from './prompt.js';

interface Connection {
  client: OpenAI;
  model: string;
  /** In seconds. */
  timeout: number;
  signal: AbortSignal;
}

type ChatResult =
  | { status: 'replied'; text: string }
  /** `isOwnFault` is true when the server works, and refused this request. */
  | { status: 'failed'; cause: string; isOwnFault: boolean };

const RETRIES = 2;
const LONGEST_WAIT_SECONDS = 30;
const QUOTED_CHARACTERS = 200;

const completionSchema = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullish() }) })),
});

/** One question and its reply, within the time limit. */
export async function chat(connection: Connection, job: Prompt): Promise<ChatResult> {
  const { client, timeout, signal } = connection;
  // The client's own limit ends when the headers arrive, and a server can stall after them.
  const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
  try {
    const body = await request({ ...connection, signal: AbortSignal.any([signal, deadline]) }, job);
    return { status: 'replied', text: completionSchema.parse(body).choices[0]?.message.content ?? '' };
  } catch (error) {
    signal.throwIfAborted();
    const cause = deadline.aborted ? `it did not answer within ${timeout} s` : explain(error, client);
    return { status: 'failed', cause, isOwnFault: isRefusal(error) };
  }
}

async function request({ client, model, signal }: Connection, job: Prompt): Promise<unknown> {
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'system', content: job.instructions },
    { role: 'user', content: job.input },
  ];
  const format = { name: 'answer', strict: true, schema: z.toJSONSchema(job.schema) };
  let settings: Pick<OpenAI.ChatCompletionCreateParams, 'temperature' | 'response_format'> | undefined = {
    temperature: 0,
    response_format: { type: 'json_schema', json_schema: format },
  };
  for (let retries = 0; ; retries++) {
    try {
      return await client.chat.completions.create({ model, messages, ...settings }, { signal });
    } catch (error) {
      if (settings && isRefusal(error)) {
        // Some servers know no schemas, and some models take no temperature.
        settings = undefined;
        continue;
      }
      const seconds = retries < RETRIES ? waitAfter(error) : undefined;
      if (seconds === undefined || seconds > LONGEST_WAIT_SECONDS) throw error;
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof APIError && [400, 413, 422].includes(error.status);
}

/** The seconds after which a busy server may be tried again. */
function waitAfter(error: unknown): number | undefined {
  if (!(error instanceof APIError) || !(error.status === 429 || error.status >= 500)) return undefined;
  const asked = Number.parseFloat(error.headers?.get('retry-after'));
  return asked >= 0 ? asked : 1;
}

function explain(error: unknown, { baseURL, apiKey }: OpenAI): string {
  if (error instanceof APIConnectionError) return `nothing answers at ${new URL(baseURL).origin}`;
  if (!(error instanceof APIError)) return 'the server did not send a chat completion';
  if (error.status === 429) return 'the rate limit is reached';
  const said = error.message.replaceAll(String(apiKey), '***').replace(/\s+/g, ' ');
  return `the server said "${said.slice(0, QUOTED_CHARACTERS)}"`;
}
