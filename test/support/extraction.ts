import { join } from 'node:path';
import { expect } from 'vitest';
import type { BaselineRecord } from '../../dataset/schema/repository.js';
import { type ExtractOptions, type ExtractResult, extract, openDataset, type Task } from '../../index.js';
import { type CliOptions, cli, newFolder } from './cli.js';

/** Every extraction of a fixture starts in this file, so these two turn off the stages that no such test needs. */
const COMMON_FLAGS: readonly string[] = ['--levels', '1', '--mutants', '0'];
const COMMON_OPTIONS: Partial<ExtractOptions> = { levels: [1], mutants: 0 };

export function extractCli(args: readonly string[], options?: CliOptions): ReturnType<typeof cli> {
  return cli(['extract', ...COMMON_FLAGS, ...args], options);
}

export function extractInProcess(options: ExtractOptions): Promise<ExtractResult> {
  return extract({ ...COMMON_OPTIONS, ...options });
}

export interface Extraction {
  /** The repository's folder. */
  repo: string;
  dataset: string;
  /** Those of level 1 that this run gave. */
  tasks: Task[];
  leftOut: BaselineRecord['left_out'];
  stderr: string;
}

export interface ExtractionOptions extends CliOptions {
  /** Defaults to a new dataset. */
  out?: string;
}

/** Extracts one repository, which must succeed. */
export async function extractRepository(
  repo: string,
  flags: readonly string[],
  { out = join(newFolder(), 'dataset'), ...options }: ExtractionOptions = {},
): Promise<Extraction> {
  const args = ['--json', '--repo', repo, '--out', out, ...flags];
  const { exitCode, stdout, stderr } = await extractCli(args, options);
  const [result] = (JSON.parse(stdout) as ExtractResult).repositories ?? [];
  if (exitCode !== 0 || result?.status !== 'done') throw new Error(`It exited with ${exitCode}:\n${stderr}`);

  const dataset = await openDataset(out);
  const stored = (await dataset.repositories()).find(({ commit }) => commit === result.commit);
  const { baseline } = await dataset.repository(stored?.dir ?? '');
  const tasks = result.tasks.filter(({ level }) => level === 1);
  return { repo, dataset: out, tasks, leftOut: baseline.left_out, stderr };
}

export type Carved = Extraction & { task: Task };

/** Extracts one named feature, which must become a task. */
export async function carve(
  repo: string,
  feature: string,
  flags: readonly string[] = [],
  options?: ExtractionOptions,
): Promise<Carved> {
  const extraction = await extractRepository(repo, ['--feature', feature, ...flags], options);
  const candidates = await (await openDataset(extraction.dataset)).candidates();
  const verdicts = candidates.map(({ feature, verdict, detail }) => `${feature}: ${detail ?? verdict}`);
  expect(extraction.tasks, verdicts.join('\n')).toHaveLength(1);
  return { ...extraction, task: extraction.tasks[0] as Task };
}

/** The part of a dataset's tasks that must not depend on the machine, the runtime or `--jobs`. */
export async function taskContents(dir: string) {
  const dataset = await openDataset(dir);
  const contents = (await dataset.tasks()).map(async (task) => {
    const { goldPatch, testsPatch, specs } = await dataset.taskFiles(task);
    const { id, digest, fail_to_pass, pass_to_pass, excluded, removed, strength, difficulty } = task;
    const patches = [goldPatch, testsPatch].map((patch) => patch.toString('latin1'));
    return {
      id,
      digest,
      fail_to_pass,
      pass_to_pass,
      excluded,
      removed,
      strength,
      difficulty,
      patches,
      specs,
    };
  });
  return Promise.all(contents);
}
