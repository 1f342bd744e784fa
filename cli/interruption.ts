import { exitStatus } from './terminal/exit-status.js';

/** npm forwards the signal that the terminal already sent, so one Ctrl-C can arrive twice. */
const ECHO_MS = 2000;

/** Aborts on Ctrl-C or a request to end, so that work can clean up. Asking again later exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(exitStatus.interrupted);
      controller.abort();
    });
  }
  return controller.signal;
}
