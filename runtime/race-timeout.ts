/** Timers fire at once when given more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Waits for a promise, up to a limit. An abort ends the wait as a time-out does: both call for the same clean-up. */
export async function raceTimeout<T>(
  work: Promise<T>,
  timeoutMs: number | undefined,
  ...signals: (AbortSignal | undefined)[]
): Promise<T | 'timed-out'> {
  let stop = (): void => {};
  const stopped = new Promise<'timed-out'>((resolve) => {
    stop = () => resolve('timed-out');
  });
  const timer = setTimeout(stop, Math.min(timeoutMs ?? Infinity, LONGEST_TIMER_MS));
  for (const signal of signals) signal?.addEventListener('abort', stop);
  if (signals.some((signal) => signal?.aborted)) stop();
  try {
    return await Promise.race([work, stopped]);
  } finally {
    clearTimeout(timer);
    for (const signal of signals) signal?.removeEventListener('abort', stop);
  }
}
