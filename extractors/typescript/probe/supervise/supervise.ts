import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { ASSIGNMENT_DESCRIPTOR, type Assignment, CHANNELS, type Job } from '../protocol/job.js';
import { build } from './build.js';
import { runnerCommands } from './commands.js';
import { dateByContent } from './files.js';
import { watchFixedFiles } from './fixed-files.js';
import { writeHits } from './hits.js';
import { Inbox } from './inbox.js';
import { Progress, type Stop } from './progress.js';

const POLL_MS = 20;

interface Ended {
  stop: Stop;
  status: number;
}

/**
 * Builds the project and runs its tests, and gives the exit status. None of the project's code runs in this process.
 * So it can end a test that never yields, and it alone holds the key of the results.
 */
export async function supervise(job: Job): Promise<number> {
  const { workspace, programs, cache, suite, only, skip, leaveOut, givenUp, canary, observations } = job;
  mkdirSync(job.output, { recursive: true });
  const scratch = mkdtempSync(`${job.output}-`);
  const assignment: Assignment = {
    ...{ workspace, programs, cache, suite, only, skip, leaveOut, givenUp, canary, observations, scratch },
    ...{ needsTypes: job.needsTypes, moduleCache: job.moduleCache, sharesWorker: job.sharesWorker },
    key: randomBytes(32).toString('hex'),
    probeCount: job.probes.length,
  };
  const progress = new Progress(job);
  const inbox = new Inbox(join(scratch, CHANNELS.messages), assignment.key);
  const findAltered = watchFixedFiles(job);

  // Node.js 22 and later then keep the runner's bytecode from one run to the next.
  process.env.NODE_COMPILE_CACHE ??= join(cache, 'node');
  process.env.BABEL_CACHE_PATH ??= join(cache, 'babel.json');
  await build(job);
  // A guarded run has no cache.
  if (!job.guard && /jest|mocha/.test(suite.runner)) dateByContent(workspace);

  let ended: Ended = { stop: 'done', status: 0 };
  for (const argv of runnerCommands(job)) {
    ended = await follow(argv, assignment, inbox, progress);
    if (ended.stop !== 'done') break;
  }

  if (inbox.isForged) progress.notice('forgery', '', "It wrote into the runner's results.");
  for (const path of findAltered())
    progress.notice('altered', path, `It changed ${path} while the tests ran.`);
  writeHits(job, join(scratch, CHANNELS.hits));
  progress.finish(ended.stop);
  return ended.status;
}

/** Runs one of the runner's processes until there is nothing more to hear from it. */
function follow(argv: string[], assignment: Assignment, inbox: Inbox, progress: Progress): Promise<Ended> {
  const child = spawn(process.execPath, argv, { stdio: ['ignore', 'inherit', 'inherit', 'pipe'] });
  const pipe = child.stdio[ASSIGNMENT_DESCRIPTOR] as Writable;
  // A process that dies before it reads is reported as a crash.
  pipe.on('error', () => {}).end(JSON.stringify(assignment));

  return new Promise((resolve) => {
    function check(status?: number): void {
      let stop: Stop | undefined;
      for (const message of inbox.take()) {
        stop = progress.follow(message);
        if (stop) break;
      }
      stop ??= status !== undefined ? 'crash' : progress.isOverdue ? 'hang' : undefined;
      if (!stop) return;
      clearInterval(timer);
      child.removeAllListeners('exit').kill('SIGKILL');
      resolve({ stop, status: stop === 'crash' ? (status ?? 1) : 0 });
    }
    const timer = setInterval(check, POLL_MS);
    child.on('exit', (code, signal) => check(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}
