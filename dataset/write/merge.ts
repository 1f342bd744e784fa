import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../base/errors.js';
import { fingerprint } from '../../base/fingerprint.js';
import { parseOptions } from '../../base/parse-options.js';
import { readCuration } from '../curation/curation.js';
import { fingerprintFiles, readExtractionRecord } from '../files/extraction-record.js';
import { storedTasks } from '../files/history.js';
import { readEnvironment } from '../files/repository-folder.js';
import { readRevisions } from '../files/revision-file.js';
import { type Dataset, openStoredDataset } from '../read/dataset.js';
import { environmentOverrides } from '../schema/environment.js';
import { MANIFEST, REPOSITORIES, type StoredRepository } from '../schema/layout.js';
import { withoutRevision } from '../schema/revision.js';
import { refreshSplits } from '../splits/splits.js';
import { mergeCalibration } from './calibration.js';
import { mergeCuration } from './merge-curation.js';
import { copyRevisions, heldRevised, preferRevised, revisionForms } from './merge-revisions.js';
import { store } from './store.js';
import { changeDataset, checkOutput, type DatasetWriter } from './writer.js';

const optionsSchema = z.strictObject({
  /** The datasets' folders. They are only read. */
  inputs: z.array(z.string().min(1)).min(1).readonly(),
  /** A new folder, or a dataset to add to. */
  out: z.string().min(1),
  /** Where two hold a repository or a task in different forms, the later one wins. */
  force: z.boolean().optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export type MergeOptions = z.infer<typeof optionsSchema>;

export interface MergeResult {
  dataset: string;
  repositories: number;
  tasks: number;
  /** The tasks that `out` did not have. */
  added: number;
  /** Tasks that one curator accepted and another rejected. They are rejected. */
  disputed: string[];
  /** Tasks whose revised statement `force` displaced. The revision is kept for the next extraction. */
  unrevised: string[];
}

/** Joins datasets. Every conflict is found before anything is written, and merging again changes nothing. */
export async function mergeDatasets(options: MergeOptions): Promise<MergeResult> {
  const { inputs, out, force, signal } = parseOptions(optionsSchema, options);
  const existing = await checkOutput(out);
  const own = existing && (await realpath(existing.dir));
  const sources: Dataset[] = [];
  for (const input of inputs) {
    const source = await openInput(input);
    if ((await realpath(source.dir)) !== own) sources.push(source);
  }
  if (!force) await checkAgreement(existing ? [existing, ...sources] : sources);

  return changeDataset(out, signal, async (dataset) => {
    const before = new Set(await dataset.ids());
    const disputed: string[] = [];
    const unrevised: string[] = [];
    for (const source of sources) {
      await copyRevisions(source, dataset);
      for (const repository of (await source.repositories()).sort((a, b) => a.sequence - b.sequence)) {
        signal?.throwIfAborted();
        unrevised.push(...(await copyRepository(source, repository, dataset)));
      }
      await mergeCalibration(source, dataset);
      disputed.push(...(await mergeCuration(dataset.dir, await readCuration(source.dir))));
    }
    await refreshSplits(dataset.dir);
    const ids = await dataset.ids();
    const added = ids.filter((id) => !before.has(id)).length;
    const repositories = (await dataset.repositories()).length;
    return { dataset: dataset.dir, repositories, tasks: ids.length, added, disputed, unrevised };
  });
}

async function openInput(path: string): Promise<Dataset> {
  if (!existsSync(join(path, MANIFEST)))
    throw new UsageError(`There is no dataset in ${path}. Name the folders that extract wrote.`);
  await readCuration(path);
  await readRevisions(path);
  return openStoredDataset(path);
}

async function checkAgreement(datasets: readonly Dataset[]): Promise<void> {
  const seen = new Map<string, { dir: string; form: string }>();
  function note(thing: string, dir: string, form: string): void {
    const first = seen.get(thing) ?? { dir, form };
    seen.set(thing, first);
    if (first.form === form) return;
    throw new UsageError(
      `${thing} differs between ${first.dir} and ${dir}.\nLeave one out, or pass --force to take the later.`,
    );
  }
  for (const dataset of datasets) {
    for (const { dir } of await dataset.repositories())
      note(`The environment of ${dir}`, dataset.dir, await environmentOf(dataset, dir));
    for await (const task of dataset.eachTask()) {
      const isRevised = (task.statement_by ?? 'generated') !== 'generated';
      const { digest } = isRevised ? withoutRevision(await dataset.taskFiles(task)).task : task;
      note(`The task ${task.id}`, dataset.dir, digest);
    }
    for (const [name, form] of await revisionForms(dataset))
      note(`The revised statement of ${name}`, dataset.dir, form);
  }
}

/** Gives the tasks that lose their revision. */
async function copyRepository(
  source: Dataset,
  record: StoredRepository,
  target: DatasetWriter,
): Promise<string[]> {
  const { name, url, commit, day, time, license, dir } = record;
  // A task is verified only for the packages that it was stored with.
  const isReplaced =
    existsSync(join(target.dir, REPOSITORIES, dir)) &&
    (await environmentOf(source, dir)) !== (await environmentOf(target, dir));
  const tasks = [];
  const unrevised = [];
  for (const task of await storedTasks(source.dir, record)) {
    const incoming = await source.taskFiles(task);
    const held = await heldRevised(target, incoming);
    const files = isReplaced ? incoming : preferRevised(incoming, held);
    tasks.push(files);
    if (held && !files.generated) unrevised.push(task.id);
  }
  if (isReplaced) for (const { id } of await storedTasks(target.dir, record)) await target.removeTask(id);

  const given = await readExtractionRecord(source.dir, dir);
  const summary = given?.files === (await fingerprintFiles(source.dir, dir)) ? given : undefined;
  const repo = { name, url, commit, license, dir };
  await store(target, { ...(await source.repository(dir)), day, time, repo, tasks, summary }, 'none');
  return unrevised;
}

async function environmentOf(dataset: Dataset, dir: string): Promise<string> {
  const { settings, ...rest } = await readEnvironment(join(dataset.dir, REPOSITORIES, dir));
  return fingerprint(rest, { ...settings, overrides: environmentOverrides(settings.overrides) });
}
