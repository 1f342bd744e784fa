import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { writeTree } from '../../../../tree/disk.js';
import { applyEdits, type Tree, type TreeFile } from '../../../../tree/tree.js';
import { applyAdditions } from '../../instrument/insertions.js';
import { INSTALLED_FOLDER, type InstalledPackages, PACKAGES_FILE } from '../../sandbox/installation.js';
import { packageLinks } from '../../sandbox/workspace.js';
import { CANARY_PLACEHOLDER, type GradingSpec } from '../protocol/grading-spec.js';
import { JOB_FILE, type Job, RUNNER_VARIABLES } from '../protocol/job.js';
import { sign } from '../protocol/messages.js';
import type { Screened } from './solution.js';

const MAX_LOG_BYTES = 1_000_000;

export interface Place {
  /** An empty folder. */
  root: string;
  /** The environment's folder, and the grader's own. */
  prefix: string;
  grader: string;
  /** Who runs the tests, if not this process's user. */
  user: number | undefined;
}

interface Event {
  event: string;
  id?: string;
  outcome?: string;
  kind?: string;
  message?: string;
}

/** Runs the graded tests on a copy of the solution, through the probe that verified the task. */
export async function gradeSolution(
  stored: GradingSpec,
  solution: Screened,
  place: Place,
): Promise<{ passed: Set<string>; log: string }> {
  const { root, prefix, user } = place;
  const [canary, key] = [`test_${randomBytes(8).toString('hex')}`, randomBytes(32).toString('hex')];
  const { job: plain, launch, env, additions } = stored;
  const filled = JSON.stringify({ job: plain, launch, env, additions })
    .replaceAll(stored.root, () => JSON.stringify(root).slice(1, -1))
    .replaceAll(CANARY_PLACEHOLDER, canary);
  const spec: GradingSpec = { ...stored, ...JSON.parse(filled) };

  const packages: InstalledPackages = JSON.parse(readFileSync(join(prefix, PACKAGES_FILE), 'utf8'));
  const links = packageLinks(packages);
  const watched = spec.protected.filter(
    (path) => !spec.writes_files || path in spec.additions || path.endsWith('.snap'),
  );
  const job: Job = {
    ...spec.job,
    // A new file holds no graded test, so the runner has no reason to load it.
    leaveOut: [...spec.job.leaveOut, ...solution.added],
    guard: { key, protected: [...watched, ...links.keys()] },
  };
  await writeTree(job.workspace, applyEdits(solution.files, marked(spec, solution), links));
  symlinkSync(join(prefix, INSTALLED_FOLDER), join(root, INSTALLED_FOLDER));
  cpSync(join(place.grader, 'probe'), job.programs, { recursive: true });
  writeFileSync(join(root, JOB_FILE), JSON.stringify(job));
  for (const folder of ['home', 'tmp']) mkdirSync(join(root, folder));
  if (user !== undefined) execFileSync('chown', ['-hR', `${user}:${user}`, root]);

  const log = await run(spec, place);
  const events = readSigned(join(job.output, 'tests'), key);
  const results = events.filter(({ event }) => event === 'result');
  const failed = new Set(results.filter(({ outcome }) => outcome !== 'passed').map(({ id }) => id));
  const passed = new Set(results.flatMap(({ id = '' }) => (failed.has(id) ? [] : id)));
  const canaries = results.filter(({ id }) => id?.includes(`::${canary}`));

  const isRigged =
    canaries.some(({ outcome }) => outcome === 'passed') ||
    (canaries.length === 0 && job.only?.every((test) => passed.has(test)));
  const objection = isRigged
    ? 'The canaries did not fail.'
    : events.find(({ kind }) => kind === 'forgery' || kind === 'altered')?.message;
  // Notices come last, so a supervisor that was stopped may have had some.
  const isWhole = events.some(({ event }) => event === 'collected');
  if (!objection && isWhole) return { passed, log };
  return { passed: new Set(), log: `${log}\n${objection ?? 'The run did not end.'} So no pass counts.` };
}

function marked({ additions }: GradingSpec, { before, files }: Screened): Tree {
  return new Map(
    Object.entries(additions).flatMap(([path, list]): [string, TreeFile][] => {
      const file = files.get(path);
      if (!file || file !== before.get(path)) return [];
      return [[path, { ...file, bytes: Buffer.from(applyAdditions(file.bytes.toString(), list)) }]];
    }),
  );
}

async function run(
  { launch, job, env, pass_env, seconds }: GradingSpec,
  { root, user }: Place,
): Promise<string> {
  const [program = '', ...args] = launch;
  // A file, not a pipe, which a process that the tests leave behind would hold open.
  const log = openSync(join(root, 'log'), 'a+');
  const child = spawn(program, args, {
    cwd: join(job.workspace, job.suite.cwd),
    env: {
      PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
      ...RUNNER_VARIABLES,
      ...env,
      ...Object.fromEntries(pass_env.map((name) => [name, process.env[name]])),
    },
    stdio: ['ignore', log, log],
    detached: true,
    uid: user,
    gid: user,
  });
  let ending = '';
  function endAll(): void {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // They have all ended.
    }
  }
  const timer = setTimeout(() => {
    ending = `\nThe tests did not end in ${Math.round(seconds)} seconds.`;
    endAll();
  }, 1000 * seconds);
  await once(child, 'exit');
  clearTimeout(timer);
  endAll();
  const text = Buffer.alloc(Math.min(fstatSync(log).size, MAX_LOG_BYTES));
  readSync(log, text, 0, text.length, 0);
  return text.toString() + ending;
}

/** The events up to the first that is not signed as `shared/runner/events.ts` says. */
function readSigned(path: string, key: string): Event[] {
  const events: Event[] = [];
  let signature = '';
  for (const line of existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []) {
    const json = line.slice(line.indexOf(' ') + 1);
    signature = sign(key, signature + json);
    if (!line.startsWith(`${signature} `)) break;
    events.push(JSON.parse(json));
  }
  return events;
}
