import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, UnrecoverableError, WaitingError, Worker } from 'bullmq';
import { describeError, isMachineFault, MachineError } from '../../base/errors.js';
import { raceTimeout } from '../../runtime/race-timeout.js';
import { connect } from './connection.js';
import { JOB_FORMAT, type JobKind, QUEUE_NAME } from './job.js';

/** A job that outlives this many workers is likely to be what kills them. */
const MAX_TAKEOVERS = 5;
const LONGEST_PAUSE_SECONDS = 3600;
const CLOSE_MS = 25_000;

interface Handler {
  name: string;
  answer(request: unknown): Promise<unknown>;
}

interface ServeOptions {
  /** Jobs at a time. */
  concurrency: number;
  /** How long a worker may be silent before its jobs go to others. */
  leaseSeconds: number;
  /** Stop after having had no job for this long. */
  idleSeconds: number | undefined;
  signal: AbortSignal;
  report: { note(message: string): void; warn(message: string): void };
}

export function handler<Request, Answer>(
  kind: JobKind<Request, Answer>,
  work: (request: Request) => Promise<Answer>,
): Handler {
  return {
    name: kind.name,
    async answer(sent) {
      const { data, success } = kind.request.safeParse(sent);
      if (!success) throw unknownJob();
      return work(data);
    },
  };
}

/** Takes jobs until it is stopped, and then hands back those that it had begun. Gives the number that it did. */
export async function serve(
  url: string,
  handlers: readonly Handler[],
  options: ServeOptions,
): Promise<number> {
  const { concurrency, leaseSeconds, idleSeconds, signal, report } = options;
  const redis = await connect(url, report.warn);
  // After a restart of Redis, a job that we are still doing may come to us again.
  const running = new Map<string | undefined, Promise<unknown>>();
  let [done, faults, lastBusy] = [0, 0, performance.now()];

  async function begin({ id, name, data }: Job): Promise<unknown> {
    const { answer } = handlers.find((each) => each.name === name) ?? {};
    try {
      const result = await (answer && data?.format === JOB_FORMAT
        ? answer(data.order)
        : Promise.reject(unknownJob()));
      done++;
      faults = 0;
      return result;
    } finally {
      running.delete(id);
      lastBusy = performance.now();
    }
  }

  async function take(job: Job, token?: string): Promise<unknown> {
    try {
      if (!running.has(job.id)) running.set(job.id, begin(job));
      return await running.get(job.id);
    } catch (error) {
      if (signal.aborted) {
        await job.moveToWait(token);
        throw new WaitingError();
      }
      if (!isMachineFault(error)) throw new UnrecoverableError(describeError(error));
      await backOff();
      throw error;
    }
  }

  /** Pauses after a fault: a broken machine fails fast, and would take every job from the sound ones. */
  async function backOff(): Promise<void> {
    if (worker.isPaused()) return;
    const seconds = Math.min(leaseSeconds * 2 ** faults++, LONGEST_PAUSE_SECONDS);
    report.note(`taking no job for ${seconds} s`);
    await worker.pause(true);
    setTimeout(() => void (worker.closing || worker.resume()), seconds * 1000).unref();
  }

  const lease = leaseSeconds * 1000;
  const worker = new Worker(QUEUE_NAME, take, {
    connection: redis,
    concurrency,
    lockDuration: lease,
    stalledInterval: lease / 2,
    maxStalledCount: MAX_TAKEOVERS,
    runRetryDelay: 1000,
  });
  // A lost connection is reported by `connect`, and a lost lock by the sender, who asks again.
  worker.on('error', () => {}).on('failed', (_, { message }) => report.warn(message));
  report.note('waiting for jobs');

  const isIdle = (): boolean =>
    idleSeconds !== undefined && running.size === 0 && performance.now() - lastBusy > idleSeconds * 1000;
  while (!signal.aborted && !isIdle()) await sleep(250, undefined, { signal }).catch(() => {});
  const closing = worker.close(redis.status !== 'ready');
  await Promise.allSettled(running.values());
  await raceTimeout(closing, CLOSE_MS, new AbortController().signal);
  redis.disconnect();
  return done;
}

function unknownJob(): MachineError {
  return new MachineError(
    'A worker does not know this kind of job. Run the same version of featcarve everywhere.',
  );
}
