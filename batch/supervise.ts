import { type ChildProcess, fork } from 'node:child_process';
import { isExpected } from '../base/errors.js';
import { packagePath } from '../base/locations.js';
import { refreshSplits } from '../dataset/splits/splits.js';
import { changeDataset } from '../dataset/write/writer.js';
import type { RunOptions } from '../execution/options.js';
import type { InSlot } from '../execution/slots.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import type { JobOutcome, TimedOutcome } from '../pipeline/job/outcome.js';
import { ChildSlots } from './child-slots.js';
import type { FromChild, ToChild } from './messages.js';

/** A process that says nothing for this long is stuck in a computation. */
const SILENT_SECONDS = 900;
/** How long a process has to end its sandboxes, once it is told to stop. */
const GRACE_MS = 20_000;
const KEPT_OUTPUT = 10_000;

/**
 * Extracts a repository in a process of its own, which can crash, hang or run out of memory at no cost to the
 * others. It also puts parsing and selection on other cores. Only an abort rejects.
 */
export async function supervise(
  job: ExtractJob,
  inSlot: InSlot,
  { signal, onProgress, runtime }: RunOptions,
): Promise<TimedOutcome> {
  signal?.throwIfAborted();
  const started = performance.now();
  const child = fork(packagePath('dist', 'batch', 'child.js'), {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const tell = (command: ToChild): void => void child.send(command, () => {});
  const slots = new ChildSlots(inSlot, (slot) => tell({ type: 'grant', slot }));
  const clock = { silent: 0, busy: 0 };
  let outcome: JobOutcome | undefined;
  let stopReason: string | undefined;
  let output = '';
  let kept = 0;

  const end = (): void => endGently(child);
  // Ticks rather than times, so that the sleep of a laptop does not count.
  const ticker = setInterval(() => {
    const { repoTimeout = Number.POSITIVE_INFINITY } = job.settings;
    if (!slots.isWaiting && ++clock.busy > repoTimeout)
      stopReason ??= `It took longer than ${repoTimeout} s. Raise --repo-timeout; the same command then goes on from there.`;
    if (++clock.silent > SILENT_SECONDS)
      stopReason ??= `Its process was stuck for ${SILENT_SECONDS / 60} minutes. Please report this.`;
    if (stopReason) end();
  }, 1000);
  signal?.addEventListener('abort', end);
  child.stderr?.on('data', (chunk: Buffer) => {
    output = (output + chunk).slice(-KEPT_OUTPUT);
  });
  child.on('message', (message: FromChild) => {
    clock.silent = 0;
    if (message.type === 'progress') onProgress?.(message.progress);
    else if (message.type === 'ask') slots.ask(message.slot, message.isUrgent);
    else if (message.type === 'release') slots.release(message.slot);
    else if (message.type === 'kept') kept = message.tasks;
    else if (message.type === 'outcome') outcome = message.outcome;
  });
  tell({ type: 'start', job, runtime });

  const ending = await new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(`could not run (${message})`));
    child.on('close', (code, name) => resolve(name ? `was killed by ${name}` : `ended with status ${code}`));
  });
  clearInterval(ticker);
  signal?.removeEventListener('abort', end);
  slots.releaseAll();
  const isCutShort = signal?.aborted || outcome?.status !== 'done';
  const keptNote = isCutShort && kept > 0 ? await addKeptToSplits(job, kept) : undefined;
  if (keptNote && signal?.aborted) onProgress?.({ type: 'note', repo: job.name, message: keptNote });
  signal?.throwIfAborted();
  if (!outcome || (outcome.status === 'failed' && stopReason))
    outcome = { status: 'failed', blame: 'repository', error: stopReason ?? describeCrash(ending, output) };
  if (keptNote && outcome.status === 'failed')
    outcome = { ...outcome, error: `${outcome.error}\n${keptNote}.` };
  return { outcome, seconds: (performance.now() - started) / 1000 };
}

/** Puts the tasks of an unfinished extraction into the splits, and says that they are there. */
async function addKeptToSplits({ settings: { out } }: ExtractJob, kept: number): Promise<string> {
  const timeout = AbortSignal.timeout(GRACE_MS);
  await changeDataset(out, timeout, () => refreshSplits(out)).catch((error: unknown) => {
    // The next run draws the splits again, and the first failure is the one to report.
    if (!isExpected(error) && !timeout.aborted) throw error;
  });
  return `${kept} verified ${kept === 1 ? 'task is' : 'tasks are'} kept in ${out}`;
}

function endGently(child: ChildProcess): void {
  if (child.killed) return;
  child.kill();
  setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
}

function describeCrash(ending: string, output: string): string {
  if (output.includes('heap out of memory'))
    return 'Its process ran out of memory. Allow more with NODE_OPTIONS=--max-old-space-size=MB, or leave some of its tests out.';
  if (ending.endsWith('SIGKILL'))
    return `Its process ${ending}, perhaps for want of memory. Run the command again to go on.`;
  return `Its process ${ending}. This is a bug in featcarve; please report it.\n${output}`.trim();
}
