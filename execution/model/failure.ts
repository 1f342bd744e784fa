import { APIConnectionError, APIError, type OpenAI } from 'openai';

/** Who is at fault: this one request, the server for now, or the account until somebody pays. */
export type Blame = 'request' | 'server' | 'quota';

const QUOTED_CHARACTERS = 200;

export function blameFor(error: unknown): Blame {
  if (!(error instanceof APIError)) return 'server';
  // OpenAI sends a spent quota with the status of a rate limit, and Anthropic with that of a bad request.
  const isSpent =
    error.status === 402 ||
    [error.code, error.type].includes('insufficient_quota') ||
    /credit balance is too low/i.test(error.message);
  if (isSpent) return 'quota';
  return [400, 413, 422].includes(error.status) ? 'request' : 'server';
}

/** Servers word it in many ways, so any refusal may be that, unless it is of the length. */
export function mayRefuseSchemas(error: unknown): boolean {
  if (!(error instanceof APIError) || blameFor(error) !== 'request' || error.status === 413) return false;
  return !/context.(length|size|window)|too (long|large|many tokens)/i.test(`${error.code} ${error.message}`);
}

/** The seconds after which a busy server may be tried again. */
export function waitAfter(error: unknown): number | undefined {
  if (!(error instanceof APIError) || blameFor(error) !== 'server') return undefined;
  if (!(error.status === 429 || error.status >= 500)) return undefined;
  const asked = Number.parseFloat(error.headers?.get('retry-after'));
  return asked >= 0 ? asked : 1;
}

export function explain(error: unknown, { baseURL, apiKey }: OpenAI): string {
  if (error instanceof APIConnectionError) return `nothing answers at ${new URL(baseURL).origin}`;
  if (!(error instanceof APIError)) return 'the server did not send a chat completion';
  const message = error.message.replaceAll(String(apiKey), '***').replace(/\s+/g, ' ');
  const said = `the server said "${message.slice(0, QUOTED_CHARACTERS)}"`;
  if (blameFor(error) === 'quota') return `the account's quota or credit is spent; ${said}`;
  return error.status === 429 ? `the rate limit is reached; ${said}` : said;
}
