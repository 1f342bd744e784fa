import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { lookUp } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { readTree } from '../../tree/disk.js';
import { applyEdits, editsBetween, textFile } from '../../tree/tree.js';
import { readCuration } from '../curation/curation.js';
import { findOrphans, type Orphans } from '../curation/decisions.js';
import { recordBases } from '../curation/record-bases.js';
import { readSplit, splitNames, splitPath } from '../files/split-file.js';
import { editFiles } from '../files/staging.js';
import { jsonFile, readJson } from '../files/stored-file.js';
import { type Dataset, openDataset } from '../read/dataset.js';
import type { TaskSummary } from '../read/summary.js';
import { FORMAT, SPLITS } from '../schema/layout.js';
import type { BaselineRecord } from '../schema/repository.js';
import { chooseSplits, type Split } from './choose.js';
import type { SplitTask } from './queue.js';
import { DEFAULT_SETTINGS, type SplitSettings } from './settings.js';

const SETTINGS_FILE = 'settings.json';

const settingsSchema = z.object({
  format: z.literal(FORMAT),
  lite: z.int().positive(),
  fast: z.int().positive(),
  seed: z.int().nonnegative(),
  holdout: z.number().gt(0).lt(1).nullable(),
  hard: z.number().min(0).lt(1).optional(),
  /** Tells our `hard.txt` from one that a person wrote. */
  drew_hard: z.boolean().optional(),
});

export interface SplitsResult {
  settings: SplitSettings;
  splits: (Split & { added: string[]; removed: string[] })[];
  /** Splits that the earlier settings made and these do not. */
  deleted: string[];
  /** True where `hard` was not drawn, because a person has written a split of that name. */
  kept_hard: boolean;
  orphans: Orphans;
}

/** The settings with which the splits were last made. */
export async function readSplitSettings(dir: string): Promise<SplitSettings> {
  const { format: _, drew_hard: __, ...settings } = await readSettingsFile(dir);
  return settings;
}

async function readSettingsFile(dir: string): Promise<z.infer<typeof settingsSchema>> {
  const path = join(dir, SPLITS, SETTINGS_FILE);
  return existsSync(path) ? readJson(path, settingsSchema) : { format: FORMAT, ...DEFAULT_SETTINGS };
}

/** Brings the splits up to date with the tasks and decisions, keeping their settings. */
export async function refreshSplits(path: string): Promise<SplitsResult> {
  const dataset = await openDataset(path);
  return writeSplits(dataset, await readSplitSettings(dataset.dir));
}

export async function writeSplits(dataset: Dataset, settings: SplitSettings): Promise<SplitsResult> {
  const { dir } = dataset;
  if (settings.lite > settings.fast) {
    throw new UsageError(
      `lite is part of fast, so --lite ${settings.lite} cannot exceed --fast ${settings.fast}.`,
    );
  }
  await recordBases(dir, await dataset.ids());
  const tasks = await dataset.summaries();
  const existing = await splitNames(dir);
  // Damaged settings are about to be replaced, and must not stand in the way of that.
  const earlier = await readSettingsFile(dir).catch(() => undefined);
  const chosen = chooseSplits(await withGradingTimes(dataset, tasks), settings);
  const isTaken = existing.includes('hard') && !earlier?.drew_hard;
  const drawn = chosen.filter(({ name }) => name !== 'hard' || !isTaken);
  const drew_hard = drawn.some(({ name }) => name === 'hard') || undefined;

  const files = new Map([
    [SETTINGS_FILE, jsonFile(settingsSchema, { format: FORMAT, ...settings, drew_hard })],
  ]);
  const splits: SplitsResult['splits'] = [];
  for (const split of drawn) {
    const before = existing.includes(split.name) ? await readSplit(dir, split.name) : [];
    splits.push({ ...split, added: without(split.ids, before), removed: without(before, split.ids) });
    files.set(basename(splitPath(dir, split.name)), textFile(split.ids.map((id) => `${id}\n`).join('')));
  }

  // File by file, because the folder may also hold splits that people wrote.
  const deleted = [
    ...(earlier?.holdout && settings.holdout === null ? ['train', 'test'] : []),
    ...(earlier?.drew_hard && !drew_hard ? ['hard'] : []),
  ];
  const present = await readTree(join(dir, SPLITS));
  await editFiles(dir, SPLITS, editsBetween(present, applyEdits(present, files)));
  for (const name of deleted) await rm(splitPath(dir, name), { force: true });
  const orphans = findOrphans(await readCuration(dir), tasks);
  return { settings, splits, deleted, kept_hard: drawn.length < chosen.length, orphans };
}

/** Grading takes about the task's share of the time of its repository's suite. */
async function withGradingTimes(dataset: Dataset, tasks: readonly TaskSummary[]): Promise<SplitTask[]> {
  const baselines = new Map<string, BaselineRecord>();
  for (const { repo } of tasks) {
    if (!baselines.has(repo.dir)) baselines.set(repo.dir, await dataset.baseline(repo.dir));
  }
  return tasks.map((task) => {
    const { seconds, stable_tests } = lookUp(baselines, task.repo.dir);
    const share = (task.tests.fail_to_pass + task.tests.pass_to_pass) / Math.max(1, stable_tests);
    return { ...task, repository: task.repo.name.toLowerCase(), seconds: seconds * share };
  });
}

function without(ids: readonly string[], others: readonly string[]): string[] {
  const excluded = new Set(others);
  return ids.filter((id) => !excluded.has(id));
}
