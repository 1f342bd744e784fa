import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenAI } from 'openai';
import { z } from 'zod';
import { type Blame, blameFor, explain, mayRefuseSchemas, waitAfter } from './failure.js';
import { FETCH_LIMIT_SECONDS, patientFetch } from './patient-fetch.js';
import type { Prompt } from './prompt.js';
import type { Tokens } from './tokens.js';

export interface Connection {
  client: OpenAI;
  model: string;
  /** Learnt from the first reply, so that no later question is sent twice. */
  takesSchemas?: boolean;
}

export interface Reply {
  status: 'replied';
  text: string;
  /** The server stopped it at a limit on tokens. */
  isCutOff: boolean;
  tokens: Tokens;
}

type ChatResult = Reply | { status: 'failed'; cause: string; blame: Blame };

interface Limit {
  seconds: number;
  signal: AbortSignal;
}

const RETRIES = 2;
const LONGEST_WAIT_SECONDS = 30;

const count = z.int().nonnegative().catch(0);
const completionSchema = z.object({
  choices: z.array(
    z.object({ message: z.object({ content: z.string().nullish() }), finish_reason: z.string().nullish() }),
  ),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish().catch(null),
});

/** One question and its reply, within the time limit. */
export async function chat(
  connection: Connection,
  job: Prompt,
  { seconds, signal }: Limit,
): Promise<ChatResult> {
  // The client's own limit ends when the headers arrive, and a server can stall after them.
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const body = await request(connection, job, { seconds, signal: AbortSignal.any([signal, deadline]) });
    const { choices, usage } = completionSchema.parse(body);
    return {
      status: 'replied',
      text: choices[0]?.message.content ?? '',
      isCutOff: choices[0]?.finish_reason === 'length',
      tokens: { input: usage?.prompt_tokens ?? 0, output: usage?.completion_tokens ?? 0 },
    };
  } catch (error) {
    signal.throwIfAborted();
    const cause = deadline.aborted
      ? `it did not answer within ${seconds} s`
      : explain(error, connection.client);
    return { status: 'failed', cause, blame: blameFor(error) };
  }
}

/** It sets no temperature, because reasoning models refuse any but their own. The cache makes answers repeat. */
async function request(connection: Connection, job: Prompt, { seconds, signal }: Limit): Promise<unknown> {
  const client =
    seconds < FETCH_LIMIT_SECONDS
      ? connection.client
      : connection.client.withOptions({ fetch: patientFetch });
  const question = { model: connection.model, messages: messagesOf(job) };
  let hasSchema = connection.takesSchemas ?? true;
  for (let retries = 0; ; retries++) {
    try {
      const format = hasSchema && { response_format: formatOf(job) };
      const body = await client.chat.completions.create({ ...question, ...format }, { signal });
      connection.takesSchemas ??= hasSchema;
      return body;
    } catch (error) {
      if (hasSchema && connection.takesSchemas !== true && mayRefuseSchemas(error)) {
        hasSchema = false;
        continue;
      }
      const wait = retries < RETRIES ? waitAfter(error) : undefined;
      if (wait === undefined || wait > LONGEST_WAIT_SECONDS) throw error;
      await sleep(wait * 1000, undefined, { signal });
    }
  }
}

function messagesOf({ instructions, input, corrections = [] }: Prompt): OpenAI.ChatCompletionMessageParam[] {
  return [
    { role: 'system', content: instructions },
    { role: 'user', content: input },
    ...corrections.flatMap(({ answer, objection }): OpenAI.ChatCompletionMessageParam[] => [
      // Some servers refuse an empty message.
      { role: 'assistant', content: answer || '(no answer)' },
      { role: 'user', content: objection },
    ]),
  ];
}

function formatOf(job: Prompt): OpenAI.ResponseFormatJSONSchema {
  // A strict schema may have no defaults. They serve the models whose server enforces none.
  const schema = z.toJSONSchema(job.schema, { override: ({ jsonSchema }) => delete jsonSchema.default });
  return { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } };
}
