import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue } from 'bullmq';
import { lookUp } from '../../base/collections.js';
import { fingerprint } from '../../base/fingerprint.js';
import { raceTimeout } from '../../runtime/race-timeout.js';
import { connect } from './connection.js';
import { JOB_FORMAT, type JobKind, QUEUE_NAME } from './job.js';

const POLL_MS = 500;
const WITHDRAW_MS = 3000;
/** For answers that nobody collects, because their sender was killed. */
const KEEP = { age: 7 * 24 * 60 * 60 };
/** A job is tried again only where its worker's machine was at fault. */
const JOB_OPTIONS = { attempts: 3, removeOnComplete: KEEP, removeOnFail: KEEP };

export type QueueOutcome<Answer> =
  { status: 'answered'; answer: Answer } | { status: 'failed'; error: string };

interface Sender<Request, Answer> {
  signal: AbortSignal | undefined;
  report: { note(message: string): void; warn(message: string): void };
  /** Runs once Redis has answered, before any job is sent. */
  prepare?(): Promise<void>;
  /** Whether to use an answer that a killed sender left behind. By default none is used. */
  isCurrent?(answer: Answer): boolean;
  onOutcome(request: Request, outcome: QueueOutcome<Answer>): Promise<void>;
}

/**
 * Sends requests to the workers, and waits for the outcome of each. We keep the list of pending jobs ourselves,
 * so whatever a restart of Redis loses is sent again.
 */
export async function dispatch<Request, Answer>(
  url: string,
  kind: JobKind<Request, Answer>,
  requests: readonly Request[],
  sender: Sender<Request, Answer>,
): Promise<void> {
  const { report, signal = new AbortController().signal } = sender;
  const redis = await connect(url, report.warn);
  const queue = new Queue(QUEUE_NAME, { connection: redis }).on('error', () => {});
  // Named by their content, so that a sender which is started again finds its jobs still running.
  const pending = new Map(requests.map((request) => [`${kind.name}-${fingerprint(request)}`, request]));
  const awaited = new Set<string>();
  const outcomes = new Map<string, QueueOutcome<Answer>>();
  let polling = Promise.resolve();

  /** Takes a job's outcome, or sends the job if Redis does not have it. */
  async function follow(id: string, request: Request): Promise<void> {
    const job = await queue.getJob(id);
    if (signal.aborted) return;
    if (job?.finishedOn) {
      const outcome = outcomeOf(job, kind);
      if (awaited.has(id) || (outcome.status === 'answered' && sender.isCurrent?.(outcome.answer)))
        outcomes.set(id, outcome);
      await queue.remove(id);
    } else {
      if (!job)
        await queue.add(kind.name, { format: JOB_FORMAT, order: request }, { jobId: id, ...JOB_OPTIONS });
      awaited.add(id);
    }
  }

  async function poll(): Promise<void> {
    const unfinished = new Set(await queue.getRanges(['waiting', 'active', 'delayed'], 0, -1));
    for (const [id, request] of pending) {
      if (unfinished.has(id)) awaited.add(id);
      else if (!signal.aborted) await follow(id, request);
    }
  }

  /** Removes the pending jobs, and says whether that worked. A job that a worker has begun is locked, and runs to its end. */
  async function withdraw(): Promise<boolean> {
    // An interruption leaves a poll in flight, whose job could otherwise arrive after its removal.
    await polling;
    const removals = await Promise.allSettled([...pending.keys()].map((id) => queue.remove(id)));
    return removals.every(({ status }) => status === 'fulfilled');
  }

  try {
    await sender.prepare?.();
    if (pending.size > 0) report.note(`${pending.size} to be done by "featcarve worker --queue URL"`);
    while (pending.size > 0) {
      polling = poll().catch(({ message }: Error) => {
        if (!signal.aborted) report.warn(`Redis said: ${message}. Trying again.`);
      });
      await raceTimeout(polling, undefined, signal);
      for (const [id, outcome] of outcomes) {
        await sender.onOutcome(lookUp(pending, id), outcome);
        for (const map of [pending, outcomes]) map.delete(id);
      }
      if (pending.size > 0) await sleep(POLL_MS, undefined, { signal }).catch(() => {});
      signal.throwIfAborted();
    }
  } finally {
    const withdrawn = await raceTimeout(withdraw(), WITHDRAW_MS, new AbortController().signal);
    if (withdrawn !== true)
      report.warn('Redis did not take the jobs back, so they may still be in the queue.');
    redis.disconnect();
  }
}

function outcomeOf<Answer>(
  { failedReason, returnvalue }: Job,
  kind: JobKind<unknown, Answer>,
): QueueOutcome<Answer> {
  // A job keeps the reason of an earlier try.
  if (!returnvalue && failedReason) {
    const stalled = failedReason.includes('job stalled');
    return {
      status: 'failed',
      error: stalled ? 'Every worker that took it died. Look at their memory and logs.' : failedReason,
    };
  }
  const { data, success } = kind.answer.safeParse(returnvalue);
  if (success) return { status: 'answered', answer: data };
  const error = 'Its worker gave an unknown answer. Run the same version of featcarve everywhere.';
  return { status: 'failed', error };
}
