import { writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { z } from 'zod';
import { packagePath } from '../locations.js';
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
        tasks: z.array(z.object({ level: z.int(), size: z.object({ lines: z.int() }) })),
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
): Promise<unknown> {
  const { stdout, exitCode } = await execa(process.execPath, [cliPath, ...args, '--json'], {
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

/** Writes a config file that asks for a stored repository again. JSON is valid YAML. */
export async function writeConfig(path: string, { url, ref, environment }: StoredRepository): Promise<void> {
  const { python: _, ...overrides } = environment.overrides;
  await writeFile(path, JSON.stringify({ repos: [{ repo: url, ref, ...overrides }] }));
}
