/** A failure that we expect. Its message names the cause and the cure, and needs no stack trace. */
export class FeatcarveError extends Error {
  override readonly name: string = 'FeatcarveError';
}

/** Bad flags or input, found before any work was done. */
export class UsageError extends FeatcarveError {
  override readonly name: string = 'UsageError';
}
