import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readTree } from '../../tree/disk.js';
import { nestTree, type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import { type EnvironmentRecord, type StoredSettings, storedSettingsSchema } from '../schema/environment.js';
import { normaliseSubdir } from '../schema/identity.js';
import { storedName } from '../schema/language-name.js';
import {
  REPOSITORY_FILES as FILES,
  FORMAT,
  type ProjectPlace,
  repositorySchema,
  type StoredRepository,
} from '../schema/layout.js';
import {
  baselineSchema,
  blameSchema,
  type CandidateRecord,
  candidateSchema,
  type RepositoryFiles,
} from '../schema/repository.js';
import type { Task } from '../schema/task.js';
import { jsonFile, jsonLinesFile, readBytes, readJson, readJsonLines, readText } from './stored-file.js';
import { compress, expand, safe } from './tree-archive.js';

/** What `repos/<dir>/` holds. */
export async function repositoryFolder(
  repo: Task['repo'],
  files: RepositoryFiles,
  sequence: number,
): Promise<Tree> {
  const { name, url, commit, license } = repo;
  const { day, time } = files;
  const { settings, lock, generated } = files.environment;
  const place = placeOf(settings);
  const record = { format: FORMAT, name, url, commit, day, time, license, ...place, sequence } as const;
  return new Map<string, TreeFile>([
    [FILES.record, jsonFile(repositorySchema, record)],
    [FILES.source, { bytes: await compress(files.source), mode: 'file' }],
    [FILES.lock, textFile(lock)],
    [FILES.baseline, jsonFile(baselineSchema, files.baseline)],
    [FILES.candidates, jsonLinesFile(candidateSchema, files.candidates)],
    ...(files.blame ? [[FILES.blame, jsonLinesFile(blameSchema, files.blame)] as const] : []),
    ...nestTree(FILES.generated, generated),
    // Last, so that a killed run cannot leave new overrides beside the lock file of the old ones.
    [FILES.environment, jsonFile(storedSettingsSchema, settings)],
  ]);
}

export function placeOf({ overrides, language }: StoredSettings): ProjectPlace {
  return { subdir: normaliseSubdir(overrides.subdir) || null, language: storedName(language) };
}

export async function readRepositoryRecord(folder: string): Promise<StoredRepository> {
  return { ...(await readJson(join(folder, FILES.record), repositorySchema)), dir: basename(folder) };
}

export function readCandidates(folder: string): Promise<CandidateRecord[]> {
  return readJsonLines(join(folder, FILES.candidates), candidateSchema);
}

export async function readRepositoryFiles(folder: string): Promise<RepositoryFiles> {
  const source = join(folder, FILES.source);
  const blame = join(folder, FILES.blame);
  return {
    source: safe(await expand(await readBytes(source), source), source),
    environment: await readEnvironment(folder),
    baseline: await readJson(join(folder, FILES.baseline), baselineSchema),
    candidates: await readCandidates(folder),
    ...(existsSync(blame) && { blame: await readJsonLines(blame, blameSchema) }),
  };
}

export async function readEnvironment(folder: string): Promise<EnvironmentRecord> {
  const generated = join(folder, FILES.generated);
  return {
    settings: await readJson(join(folder, FILES.environment), storedSettingsSchema),
    lock: await readText(join(folder, FILES.lock)),
    generated: safe(await readTree(generated), generated),
  };
}
