import { CachingClient } from '../../execution/model/client.js';
import { openServer, type Server, type ServerOptions } from '../../execution/model/server.js';
import type { Tokens } from '../../execution/model/tokens.js';
import { type SubjectsRequest, subjectsJob } from './subjects.js';

export interface ModelOptions extends ServerOptions {
  warn(message: string): void;
}

/** The model of one extraction. */
export interface Model {
  server: Server;
  /** Those of the names that a test file is about, in the order given. Undefined if it gave no usable answer. */
  chooseSubjects(request: SubjectsRequest): Promise<string[] | undefined>;
  /** What choosing subjects has cost so far. */
  tokens(): Tokens;
}

export function openModel({ warn, ...options }: ModelOptions): Model {
  const server = openServer(options);
  const client = new CachingClient(server, warn);
  return {
    server,
    async chooseSubjects(request): Promise<string[] | undefined> {
      if (request.names.length === 0) return [];
      const answer = await client.ask(subjectsJob(request));
      return answer && request.names.filter((name) => answer.subjects.includes(name));
    },
    tokens: () => client.tokens,
  };
}
