import { FeatcarveError } from '../../base/errors.js';

const STATUSES = {
  'bad-request': 400,
  unauthorized: 401,
  forbidden: 403,
  'no-route': 404,
  'no-task': 404,
  'no-episode': 404,
  'wrong-method': 405,
  'too-large': 413,
  busy: 429,
  failed: 500,
  stopping: 503,
} as const;

/** Why a request is not answered. Programs read its `kind`, and people its message. */
export class Refusal extends FeatcarveError {
  constructor(
    readonly kind: keyof typeof STATUSES,
    message: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(message);
  }

  toResponse(): Response {
    const { kind, message, headers } = this;
    return Response.json({ error: { kind, message } }, { status: STATUSES[kind], headers });
  }
}

/** Nothing was done, so the same request may be sent again. */
export function busy(message: string): Refusal {
  return new Refusal('busy', message, { 'retry-after': '1' });
}
