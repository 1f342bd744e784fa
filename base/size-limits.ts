const MB = 2 ** 20;

/** In bytes. Each is far above real use, and is checked before the thing is read. */
export const LIMITS = {
  config: 4 * MB,
  /** A larger one is generated data, and is left alone. */
  sourceFile: 4 * MB,
  /** All files of a commit or folder, which are held in memory. */
  repository: 2048 * MB,
  patch: 64 * MB,
  /** A file of predictions, which is read as one string. */
  predictions: 500 * MB,
  /** What is read back from a sandbox. */
  results: 1024 * MB,
} as const;

/** Says how a size exceeds a limit, if it does. */
export function excess(bytes: number, limit: keyof typeof LIMITS): string | undefined {
  return bytes > LIMITS[limit] ? `is larger than ${LIMITS[limit] / MB} MB` : undefined;
}
