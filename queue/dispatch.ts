import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue } from 'bullmq';
import { firstEnding } from '../runtime/ending.js';
import { fingerprint } from '../storage/fingerprint.js';
import { connect } from './connection.js';
import { JOB_FORMAT, type JobKind, QUEUE_NAME } from './job.js';

const POLL_MS = 500;
const WITHDRAW_MS = 3000;
/** For answers that nobody collects, because their sender was killed. */
const KEEP = { age: 24 * 60 * 60 };

export type Reply<Answer> = { status: 'answered'; answer: Answer } | { status: 'failed'; error: string };

export interface Sender<Answer> {
  signal: AbortSignal | undefined;
  report: { note(message: string): void; warn(message: string): void };
  /** Runs once Redis has answered, before any job is sent. */
  prepare?(): Promise<void>;
  onReply(index: number, reply: Reply<Answer>): Promise<void>;
}

/**
 * Sends orders to the workers, and waits for a reply to each. The list of what is owed is ours and not Redis's,
 * so whatever a restart of Redis loses is sent again.
 */
export async function dispatch<Order, Answer>(
  url: string,
  kind: JobKind<Order, Answer>,
  orders: readonly Order[],
  sender: Sender<Answer>,
): Promise<void> {
  const { report, signal = new AbortController().signal } = sender;
  const redis = await connect(url, report.warn);
  const queue = new Queue(QUEUE_NAME, { connection: redis }).on('error', () => {});
  // Named by their content, so that a sender which is started again finds its jobs still running.
  const owed = new Map(orders.map((order, index) => [`${kind.name}-${fingerprint(order)}`, index]));

  async function collect(isFirst: boolean): Promise<Job[]> {
    const live = new Set(await queue.getRanges(['waiting', 'active', 'delayed']));
    const others = [...owed].filter(([id]) => !live.has(id));
    const jobs = await Promise.all(others.map(([id]) => queue.getJob(id)));
    const finished = jobs.filter((job): job is Job => Boolean(job?.finishedOn));
    await Promise.all(finished.map(({ id = '' }) => queue.remove(id)));
    // An answer from before we asked may be out of date.
    const missing = others.filter((_, at) => !jobs[at] || (isFirst && jobs[at].finishedOn));
    await queue.addBulk(
      missing.map(([jobId, index]) => ({
        name: kind.name,
        data: { format: JOB_FORMAT, order: orders[index] },
        opts: { jobId, removeOnComplete: KEEP, removeOnFail: KEEP },
      })),
    );
    return isFirst ? [] : finished;
  }

  try {
    await sender.prepare?.();
    if (owed.size > 0) report.note(`${owed.size} to be done by "featcarve worker --queue URL"`);
    for (let round = 0; owed.size > 0; round++) {
      if (round > 0) await sleep(POLL_MS, undefined, { signal }).catch(() => {});
      signal.throwIfAborted();
      const collecting = collect(round === 0).catch(
        ({ message }: Error) => void report.warn(`Redis said: ${message}. Trying again.`),
      );
      const finished = await firstEnding(collecting, undefined, signal);
      for (const job of Array.isArray(finished) ? finished : []) {
        await sender.onReply(owed.get(job.id ?? '') ?? -1, replyOf(job, kind));
        owed.delete(job.id ?? '');
      }
    }
  } finally {
    // A job that a worker has begun is locked, and runs to its end.
    const withdrawn = Promise.allSettled([...owed.keys()].map((id) => queue.remove(id)));
    await firstEnding(withdrawn, WITHDRAW_MS, new AbortController().signal);
    redis.disconnect();
  }
}

function replyOf<Answer>({ failedReason, returnvalue }: Job, kind: JobKind<unknown, Answer>): Reply<Answer> {
  if (failedReason) {
    const isDeadly = failedReason.includes('job stalled');
    return {
      status: 'failed',
      error: isDeadly ? 'Every worker that took it died. Look at their memory and logs.' : failedReason,
    };
  }
  const { data, success } = kind.answer.safeParse(returnvalue);
  return success
    ? { status: 'answered', answer: data }
    : {
        status: 'failed',
        error: 'Its worker gave an unknown answer. Run the same version of featcarve everywhere.',
      };
}
