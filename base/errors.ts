/** A failure that we expect. Its message names the cause and the cure, and needs no stack trace. */
export class FeatcarveError extends Error {
  override readonly name: string = 'FeatcarveError';
}

/** Bad flags or input, found before any work was done. */
export class UsageError extends FeatcarveError {
  override readonly name: string = 'UsageError';
}

/** A failure that says nothing about the repository or the solution, and so must never become a verdict on one. */
export class MachineError extends FeatcarveError {}

/** A full disk or a folder that we may not write is the machine's fault, and Node names the path. */
export function isMachineFault(error: unknown): error is Error {
  return error instanceof MachineError || (error instanceof Error && 'syscall' in error);
}

export function isExpected(error: unknown): error is Error {
  return error instanceof FeatcarveError || isMachineFault(error);
}

/** A `catch` handler for one class of error. It throws any other again. */
export function rescue<E, T>(kind: new (...args: never[]) => E, handle: (error: E) => T) {
  return (error: unknown): T => {
    if (error instanceof kind) return handle(error);
    throw error;
  };
}

export function describeError(error: unknown): string {
  if (isExpected(error)) return error.message;
  return `This is a bug in featcarve; please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
