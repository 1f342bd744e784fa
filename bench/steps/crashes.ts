import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import { packagePath } from '../../base/locations.js';
import { openDataset } from '../../dataset/read/dataset.js';
import { taskDigest } from '../../dataset/schema/identity.js';
import { startRedis } from '../../test/support/redis.js';
import { cliPath } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';

const KILLS = 20;
const COPIES = ['first', 'second'];
/** Storing is over in a moment, and a kill at a random time would hardly ever meet it. */
const STORING_MS = 80;

interface Running {
  ended: Promise<boolean>;
  /** Resolves when it prints this, or ends. */
  says(text: string): Promise<unknown>;
  /** With every process of its group, as when a machine dies. */
  kill(): Promise<unknown>;
}

function start(args: readonly string[], { scratch, jobs, signal }: Bench): Running {
  const env = { FEATCARVE_CACHE: join(scratch, 'cache') };
  const flags = ['--runtime', 'local', '--jobs', String(jobs)];
  const child = execa(process.execPath, [cliPath, ...args, ...flags], {
    env,
    detached: true,
    reject: false,
    cancelSignal: signal,
  });
  const ended = child.then(({ exitCode }) => exitCode === 0);
  return {
    ended,
    says: (text) =>
      Promise.race([
        ended,
        new Promise((heard) => child.stderr.on('data', (chunk) => chunk.includes(text) && heard(true))),
      ]),
    kill() {
      if (child.pid && child.exitCode === null && child.signalCode === null)
        process.kill(-child.pid, 'SIGKILL');
      return ended;
    },
  };
}

function extraction(out: string, { scratch }: Bench): string[] {
  const repos = COPIES.flatMap((name) => ['--repo', join(scratch, name)]);
  return [
    'extract',
    ...repos,
    '--out',
    join(scratch, out),
    '--levels',
    '1',
    '--mutants',
    '0',
    '--max-tasks',
    '3',
  ];
}

/** Reads every file of every task, and its repository. It throws if the dataset is not whole. */
async function contents(out: string, { scratch }: Bench): Promise<string[]> {
  if (!existsSync(join(scratch, out, 'dataset.json'))) return [];
  const dataset = await openDataset(join(scratch, out));
  const found = [];
  for (const task of await dataset.tasks()) {
    await dataset.repository(task.repo.dir);
    found.push(`${task.id} ${taskDigest(await dataset.taskFiles(task))} ${task.overlaps}`);
  }
  const records = (await dataset.candidates()).map(
    ({ repo, feature, verdict }) => `${repo.dir} ${feature} ${verdict}`,
  );
  return [...found, ...records];
}

function forget({ scratch }: Bench): Promise<void> {
  return rm(join(scratch, 'cache', 'runs'), { recursive: true, force: true, maxRetries: 5 });
}

/** Kills an extraction again and again until it gets to its end, then starts a new one. Gives their folders. */
async function killRepeatedly(wholeMs: number, bench: Bench): Promise<string[]> {
  const random = (draw: number): number =>
    createHash('sha256').update(`${bench.seed} ${draw}`).digest().readUInt32BE() / 2 ** 32;
  const finished: string[] = [];
  for (let [kills, draw] = [0, 0]; kills < KILLS || finished.length === 0; ) {
    const out = `killed-${finished.length}`;
    await forget(bench);
    for (;;) {
      const run = start(extraction(out, bench), bench);
      const share = random(draw++);
      const moments = [
        sleep((share * wholeMs) / 3),
        run.says('storing').then(() => sleep(share * STORING_MS)),
      ];
      await Promise.race([run.ended, ...(kills < KILLS ? moments : [])]);
      if (await run.kill()) break;
      if (++kills > KILLS) throw new Error('An extraction failed though it was left alone.');
      await contents(out, bench);
    }
    finished.push(out);
  }
  return finished;
}

async function disturbQueue(bench: Bench): Promise<boolean> {
  await forget(bench);
  const redis = await startRedis('bench');
  const worker = (): Running => start(['worker', '--queue', redis.url, '--lease', '4'], bench);
  const [sender, first] = [start([...extraction('queued', bench), '--queue', redis.url], bench), worker()];
  let second: Running | undefined;
  try {
    await first.says('verifying');
    await first.kill();
    second = worker();
    await second.says('verifying');
    await redis.restart();
    return await sender.ended;
  } finally {
    await Promise.all([sender.kill(), first.kill(), second?.kill(), redis.stop()]);
  }
}

/** Extractions of two copies of the bundled example that are killed, beside one that is not. */
export async function crashes(bench: Bench): Promise<Findings> {
  for (const name of COPIES)
    await cp(packagePath('examples', 'kitty'), join(bench.scratch, name), { recursive: true });
  const started = performance.now();
  if (!(await start(extraction('calm', bench), bench).ended))
    throw new Error('The undisturbed extraction failed.');
  const wholeMs = performance.now() - started;
  const expected = await contents('calm', bench);

  // The first kills then meet the installs too.
  await rm(join(bench.scratch, 'cache'), { recursive: true });
  const outs = await killRepeatedly(wholeMs, bench);
  const isSent = await disturbQueue(bench);
  const rows: Row[] = [];
  for (const out of ['calm', ...outs, 'queued']) {
    const tasks = await readdir(join(bench.scratch, out, 'tasks'));
    rows.push([out, tasks.length, isDeepStrictEqual(await contents(out, bench), expected) ? 'yes' : 'no']);
  }
  return {
    sound: isSent && expected.length > 0 && rows.every((row) => row.at(-1) === 'yes'),
    markdown: [
      `${KILLS} kills, after each of which the dataset was read whole. \`queued\` lost a worker, and then Redis with all that it held.`,
      table(['Extraction', 'Tasks', 'The same tasks and candidates'], rows),
    ],
  };
}
