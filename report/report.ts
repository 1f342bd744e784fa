import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { addTo } from '../base/collections.js';
import { sha256 } from '../base/fingerprint.js';
import { replaceFile } from '../base/replace-file.js';
import { readCuration } from '../dataset/curation/curation.js';
import { findOrphans } from '../dataset/curation/decisions.js';
import { readSplit, splitNames } from '../dataset/files/split-file.js';
import type { Dataset, TaskFilter } from '../dataset/read/dataset.js';
import { decisionStatus } from '../dataset/read/query.js';
import { CURATION } from '../dataset/schema/layout.js';
import type { GradedRun } from '../evaluation/run/open.js';
import type { Index, Row } from './data.js';
import { taskDetail } from './detail.js';
import { funnel, refusals, repositoryRows } from './funnel.js';
import { detailBlock, PAGE_END, pageStart } from './html.js';
import { describeOutcome, type IndexedRun, indexRuns, pairRuns, summariseRun } from './runs.js';
import { checkTarget } from './target.js';

interface ReportOptions {
  /** Defaults to `report.html` in the dataset. */
  out?: string;
  filter: TaskFilter;
  runs: readonly GradedRun[];
  command: Index['command'];
  signal: AbortSignal;
}

interface ReportResult {
  file: string;
  tasks: number;
  bytes: number;
}

/** Writes the report one task at a time, and puts it in place when it is whole. */
export async function writeReport(dataset: Dataset, options: ReportOptions): Promise<ReportResult> {
  const file = resolve(options.out ?? join(dataset.dir, 'report.html'));
  await checkTarget(file);
  const runs = indexRuns(options.runs);
  const index = await buildIndex(dataset, runs, options);

  async function* page(): AsyncGenerator<string> {
    yield await pageStart(index);
    for await (const task of dataset.eachTask(options.filter)) {
      yield detailBlock(task.id, taskDetail(await dataset.taskFiles(task), runs));
    }
    yield PAGE_END;
  }

  await replaceFile(file, page(), options.signal);
  return { file, tasks: index.tasks.length, bytes: statSync(file).size };
}

async function buildIndex(
  dataset: Dataset,
  runs: readonly IndexedRun[],
  options: ReportOptions,
): Promise<Index> {
  const splitsOf = new Map<string, Set<string>>();
  for (const name of await splitNames(dataset.dir)) {
    for (const id of await readSplit(dataset.dir, name)) addTo(splitsOf, id, [name]);
  }
  const all = (await dataset.summaries()).map(
    (task): Row => ({
      ...task,
      splits: decisionStatus(task) === 'rejected' ? [] : [...(splitsOf.get(task.id) ?? [])],
      scores: runs.map(({ scores }) => scores.get(task.id) ?? null),
      outcomes: runs.map(({ byTask }) => describeOutcome(byTask.get(task.id) ?? [])),
    }),
  );
  const shown = new Set((await dataset.summaries(options.filter)).map(({ id }) => id));
  const digests = new Map<string, string>();
  if (runs.length > 0) {
    for await (const { id, digest } of dataset.eachTask(options.filter)) digests.set(id, digest);
  }
  const candidates = await dataset.candidates();
  return {
    title: basename(dataset.dir),
    key: sha256(dataset.dir).slice(0, 16),
    curated: statSync(join(dataset.dir, CURATION), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    command: options.command,
    funnel: funnel(candidates, all),
    refusals: refusals(candidates),
    repositories: repositoryRows(await dataset.repositories(), candidates, all),
    total: all.length,
    tasks: all.filter(({ id }) => shown.has(id)),
    others: all
      .filter(({ id }) => !shown.has(id))
      .map(({ id, title, decision }) => ({ id, title, decision })),
    orphans: findOrphans(await readCuration(dataset.dir), all),
    runs: runs.map((run) => summariseRun(run, digests, dataset.dir)),
    pairs: pairRuns(runs),
  };
}
