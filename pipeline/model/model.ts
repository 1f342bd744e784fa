import { fingerprint } from '../../base/fingerprint.js';
import { Memo } from '../../base/memo.js';
import { type DescriptionRequest, descriptionJob } from './description.js';
import { type Prompt, parseReply } from './prompt.js';
import { openServer, type ServerOptions } from './server.js';
import { type SubjectsRequest, subjectsJob } from './subjects.js';

export interface ModelOptions extends ServerOptions {
  warn(message: string): void;
}

/** Undefined means that the model gave no usable answer, so the caller keeps its own. */
export interface Model {
  /** Those of the names that a test file is about, in the order given. */
  chooseSubjects(request: SubjectsRequest): Promise<string[] | undefined>;
  /** A short paragraph with no code in it. */
  describe(request: DescriptionRequest): Promise<string | undefined>;
}

/** A model on any server that speaks OpenAI's Chat Completions. Nothing is sent until it is asked. */
export function openModel({ warn, ...options }: ModelOptions): Model {
  const server = openServer(options);
  const answers = new Memo(fingerprint('answers'));
  // Without this, two candidates that ask the same thing at once could get different answers.
  const asked = new Map<string, Promise<unknown>>();

  async function fetchAnswer<T>(job: Prompt<T>, key: string): Promise<T | undefined> {
    const cached = job.schema.safeParse(await answers.recall(key));
    if (cached.success) return cached.data;

    const completion = await server.complete(job);
    if (completion.status === 'given-up') return undefined;
    const reply = completion.status === 'replied' ? parseReply(completion.text, job) : completion;
    if (reply.status === 'failed') {
      warn(`The model ${options.model} was of no help with ${job.topic}: ${reply.cause}.`);
      return undefined;
    }
    await answers.keep(key, reply.answer);
    return reply.answer;
  }

  function ask<T>(job: Prompt<T>): Promise<T | undefined> {
    const key = fingerprint(server.url, options.model, job.instructions, job.input);
    if (!asked.has(key)) asked.set(key, fetchAnswer(job, key));
    return asked.get(key) as Promise<T | undefined>;
  }

  return {
    async chooseSubjects(request): Promise<string[] | undefined> {
      if (request.names.length === 0) return [];
      const answer = await ask(subjectsJob(request));
      return answer && request.names.filter((name) => answer.subjects.includes(name));
    },
    describe: async (request) => (await ask(descriptionJob(request)))?.description,
  };
}
