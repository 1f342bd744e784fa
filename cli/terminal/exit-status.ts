export const exitStatus = {
  /** A repository, a task or the machine failed; the rest was still done. */
  failed: 1,
  /** Bad flags or input; nothing was done. */
  usage: 2,
  interrupted: 130,
} as const;
