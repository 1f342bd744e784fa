import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue } from 'bullmq';
import { lookUp } from '../../base/collections.js';
import { fingerprint } from '../../base/fingerprint.js';
import { firstEnding } from '../../runtime/ending.js';
import { connect } from './connection.js';
import { JOB_FORMAT, type JobKind, QUEUE_NAME } from './job.js';

const POLL_MS = 500;
const WITHDRAW_MS = 3000;
/** For answers that nobody collects, because their sender was killed. */
const KEEP = { age: 7 * 24 * 60 * 60 };
/** A job is tried again only where its worker's machine was at fault. */
const JOB_OPTIONS = { attempts: 3, removeOnComplete: KEEP, removeOnFail: KEEP };

export type Reply<Answer> = { status: 'answered'; answer: Answer } | { status: 'failed'; error: string };

export interface Sender<Order, Answer> {
  signal: AbortSignal | undefined;
  report: { note(message: string): void; warn(message: string): void };
  /** Runs once Redis has answered, before any job is sent. */
  prepare?(): Promise<void>;
  /** Whether an answer that a killed sender left behind will do. By default none does. */
  isCurrent?(answer: Answer): boolean;
  onReply(order: Order, reply: Reply<Answer>): Promise<void>;
}

/**
 * Sends orders to the workers, and waits for a reply to each. The list of what is owed is ours and not Redis's,
 * so whatever a restart of Redis loses is sent again.
 */
export async function dispatch<Order, Answer>(
  url: string,
  kind: JobKind<Order, Answer>,
  orders: readonly Order[],
  sender: Sender<Order, Answer>,
): Promise<void> {
  const { report, signal = new AbortController().signal } = sender;
  const redis = await connect(url, report.warn);
  const queue = new Queue(QUEUE_NAME, { connection: redis }).on('error', () => {});
  // Named by their content, so that a sender which is started again finds its jobs still running.
  const owed = new Map(orders.map((order) => [`${kind.name}-${fingerprint(order)}`, order]));
  const awaited = new Set<string>();
  const replies = new Map<string, Reply<Answer>>();
  let polling = Promise.resolve();

  /** Takes a job's reply, or sees to it that there will be one. */
  async function follow(id: string, order: Order): Promise<void> {
    const job = await queue.getJob(id);
    if (signal.aborted) return;
    if (job?.finishedOn) {
      const reply = replyOf(job, kind);
      if (awaited.has(id) || (reply.status === 'answered' && sender.isCurrent?.(reply.answer)))
        replies.set(id, reply);
      await queue.remove(id);
    } else {
      if (!job) await queue.add(kind.name, { format: JOB_FORMAT, order }, { jobId: id, ...JOB_OPTIONS });
      awaited.add(id);
    }
  }

  async function poll(): Promise<void> {
    const unfinished = new Set(await queue.getRanges(['waiting', 'active', 'delayed'], 0, -1));
    for (const [id, order] of owed) {
      if (unfinished.has(id)) awaited.add(id);
      else if (!signal.aborted) await follow(id, order);
    }
  }

  /** Whether Redis took every request. A job that a worker has begun is locked, and runs to its end. */
  async function withdraw(): Promise<boolean> {
    // An interruption leaves a poll in flight, whose job could otherwise arrive after its removal.
    await polling;
    const removals = await Promise.allSettled([...owed.keys()].map((id) => queue.remove(id)));
    return removals.every(({ status }) => status === 'fulfilled');
  }

  try {
    await sender.prepare?.();
    if (owed.size > 0) report.note(`${owed.size} to be done by "featcarve worker --queue URL"`);
    while (owed.size > 0) {
      polling = poll().catch(({ message }: Error) => {
        if (!signal.aborted) report.warn(`Redis said: ${message}. Trying again.`);
      });
      await firstEnding(polling, undefined, signal);
      for (const [id, reply] of replies) {
        await sender.onReply(lookUp(owed, id), reply);
        for (const map of [owed, replies]) map.delete(id);
      }
      if (owed.size > 0) await sleep(POLL_MS, undefined, { signal }).catch(() => {});
      signal.throwIfAborted();
    }
  } finally {
    const withdrawn = await firstEnding(withdraw(), WITHDRAW_MS, new AbortController().signal);
    if (withdrawn !== true)
      report.warn('Redis did not take the jobs back, so they may still be in the queue.');
    redis.disconnect();
  }
}

function replyOf<Answer>({ failedReason, returnvalue }: Job, kind: JobKind<unknown, Answer>): Reply<Answer> {
  // A job keeps the reason of an earlier try.
  if (!returnvalue && failedReason) {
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
