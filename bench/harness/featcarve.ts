import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { packagePath } from '../../base/locations.js';
import { type Cost, meter, readCost } from './cost.js';
import type { Bench } from './step.js';
import type { StoredRepository } from './stored.js';

export const cliPath: string = packagePath('dist', 'cli', 'main.js');

const failureSchema = z.object({ error: z.object({ message: z.string() }) });

const extractionSchema = z.object({
  repositories: z.array(
    z.discriminatedUnion('status', [
      z.object({ status: z.literal('failed'), repo: z.string(), error: z.string() }),
      z.object({
        status: z.literal('done'),
        repo: z.string(),
        commit: z.string(),
        tasks: z.array(
          z.object({
            id: z.string(),
            digest: z.string(),
            level: z.int(),
            size: z.object({ lines: z.int(), files: z.int() }),
            fail_to_pass: z.array(z.string()),
            hidden_pass_to_pass: z.array(z.string()),
            excluded: z.array(z.unknown()),
          }),
        ),
        candidates: z.array(z.object({ verdict: z.string(), reason: z.string().nullable() })),
        tests: z.object({ stable: z.int(), leftOut: z.int() }),
        seconds: z.number(),
      }),
    ]),
  ),
});

export type Extraction = z.infer<typeof extractionSchema>['repositories'][number];

/** Runs a command as a user's script would, and gives its JSON. */
export async function featcarve(
  args: readonly string[],
  signal: AbortSignal,
  progress: 'inherit' | 'ignore' = 'ignore',
  wrapper: readonly string[] = [],
): Promise<unknown> {
  const [program = '', ...words] = [...wrapper, process.execPath, cliPath, ...args, '--json'];
  const { stdout, exitCode } = await execa(program, words, {
    stderr: progress,
    reject: false,
    cancelSignal: signal,
    // It has containers and processes of its own to end first.
    forceKillAfterDelay: false,
    maxBuffer: 500_000_000,
  });
  signal.throwIfAborted();
  if (stdout === '') throw new Error(`featcarve ${args[0]} ended with status ${exitCode} and no result.`);
  const result: unknown = JSON.parse(stdout);
  const failure = failureSchema.safeParse(result);
  if (failure.success) throw new Error(`featcarve ${args[0]}: ${failure.data.error.message}`);
  return result;
}

export async function extract(args: readonly string[], { jobs, signal }: Bench): Promise<Extraction[]> {
  const result = await featcarve(['extract', ...args, '--jobs', String(jobs)], signal, 'inherit');
  return extractionSchema.parse(result).repositories;
}

export type Done = Extract<Extraction, { status: 'done' }>;

export interface Metering {
  /** Defaults to level 1 without mutants. */
  stages?: readonly string[];
  /** `NAME=value`. */
  variables?: readonly string[];
  /** `--jobs 1` alone would leave another core to Node and git. */
  onOneCore?: boolean;
}

/** An extraction on the local runtime, with what it cost. A repository that fails is an error. */
export async function extractMetered(
  requests: readonly object[],
  args: readonly string[],
  { jobs, maxTasks, signal, scratch }: Bench,
  { stages = ['--levels', '1', '--mutants', '0'], variables = [], onOneCore }: Metering = {},
): Promise<{ done: Done[]; cost: Cost }> {
  const folder = await mkdtemp(join(scratch, 'metered-'));
  const [config, file] = [join(folder, 'repos.yaml'), join(folder, 'cost.json')];
  await writeFile(config, JSON.stringify(requests));
  const fixed = ['--config', config, '--runtime', 'local', '--jobs', String(jobs), ...stages];
  if (maxTasks) fixed.push('--max-tasks', String(maxTasks));
  const wrapper = ['env', ...variables, ...meter(file), ...(onOneCore ? ['taskset', '--cpu-list', '0'] : [])];
  const result = await featcarve(['extract', ...fixed, ...args], signal, 'inherit', wrapper);
  const done = extractionSchema.parse(result).repositories.map((each) => {
    if (each.status === 'failed') throw new Error(`${each.repo}: ${each.error}`);
    return each;
  });
  return { done, cost: await readCost(file) };
}

/** What must not depend on `--jobs`, forks or shards. */
export function digests(done: readonly Done[]): string[] {
  return done.flatMap(({ tasks }) => tasks.map(({ id, digest }) => `${id} ${digest}`));
}

/** The share of the suite that a task hides. */
export function reachOf(task: Done['tasks'][number], { tests }: Done): number {
  return (task.fail_to_pass.length + task.hidden_pass_to_pass.length + task.excluded.length) / tests.stable;
}

/** Writes a config file that asks for a stored repository again. JSON is valid YAML. */
export async function writeConfig(path: string, { url, ref, environment }: StoredRepository): Promise<void> {
  const { python: _, ...overrides } = environment.overrides;
  await writeFile(path, JSON.stringify({ repos: [{ repo: url, ref, ...overrides }] }));
}
