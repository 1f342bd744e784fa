import { mkdir, rmdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { CALIBRATION } from '../calibration/record.js';
import { BASES } from '../curation/bases.js';
import { readCuration } from '../curation/curation.js';
import { recordBases } from '../curation/record-bases.js';
import {
  type ExtractionSummary,
  extractionRecordSchema,
  fingerprintFiles,
} from '../files/extraction-record.js';
import { storedCommits } from '../files/history.js';
import { repositoryFolder } from '../files/repository-folder.js';
import { readRevisions, revisionFileName } from '../files/revision-file.js';
import {
  editFiles,
  exclusively,
  isTemporary,
  removeFolder,
  replaceFolder,
  updateFolder,
} from '../files/staging.js';
import { jsonFile, readText } from '../files/stored-file.js';
import { inspectTarget } from '../files/target-folder.js';
import { taskFolder } from '../files/task-folder.js';
import { type Dataset, openStoredDataset } from '../read/dataset.js';
import { featureName } from '../schema/identity.js';
import {
  CURATION,
  FORMAT,
  MANIFEST,
  manifestSchema,
  REPOSITORIES,
  REPOSITORY_FILES,
  REVISIONS,
  SPLITS,
  TASKS,
} from '../schema/layout.js';
import type { RepositoryFiles } from '../schema/repository.js';
import { revisionSchema, type StoredRevision } from '../schema/revision.js';
import { type Task, type TaskFiles, taskSchema } from '../schema/task.js';
import { withCalibration } from './calibration.js';

/** A task appears whole or not at all. */
export interface DatasetWriter extends Dataset {
  writeRepository(repo: Task['repo'], files: RepositoryFiles): Promise<void>;
  /** The last step of storing a repository. Writing the repository again takes it away. */
  writeExtractionRecord(dir: string, summary: ExtractionSummary): Promise<void>;
  writeTask(files: TaskFiles): Promise<void>;
  /** Keeps a revision. It changes no task. */
  writeRevision(revision: StoredRevision): Promise<void>;
  removeRevision(revision: Pick<StoredRevision, 'feature_key' | 'basis'>): Promise<void>;
  removeRepository(dir: string): Promise<void>;
  removeTask(id: string): Promise<void>;
}

/** What an otherwise empty folder may hold. A fresh clone has the files that people keep in git, and no task. */
const KEPT = [CURATION, REVISIONS, CALIBRATION, BASES];
const HARMLESS = new Set(['.gitkeep', '.DS_Store', ...KEPT]);

/** Throws unless a dataset may be written here, and gives the one that is there already. Writes nothing. */
export async function checkOutput(path: string): Promise<Dataset | undefined> {
  const dir = resolve(path);
  const names = await inspectTarget(dir);
  // A mistake in curation.yaml should stop an extraction at the start, not at the end.
  await readCuration(dir);
  if (names.includes(MANIFEST) && (await isOurs(join(dir, MANIFEST)))) return openStoredDataset(dir);
  const isOursToFill = (name: string): boolean =>
    HARMLESS.has(name) || isTemporary(name) || (name === SPLITS && KEPT.some((kept) => names.includes(kept)));
  if (names.every(isOursToFill)) return undefined;
  throw new UsageError(`${dir} is not empty and is not a dataset. Choose a new or empty folder with --out.`);
}

/** Runs work while nobody else changes the dataset, and starts one if there is none. */
export async function changeDataset<T>(
  path: string,
  signal: AbortSignal | undefined,
  work: (dataset: DatasetWriter) => Promise<T>,
): Promise<T> {
  const dataset = await createDataset(path);
  return exclusively(dataset.dir, signal, () => work(dataset));
}

/** The same without the lock, for a folder that nobody else knows of. */
export async function createDataset(path: string): Promise<DatasetWriter> {
  const dataset = (await checkOutput(path)) ?? (await startDataset(resolve(path)));
  const { dir } = dataset;
  return {
    ...dataset,
    async writeRepository(repo, files): Promise<void> {
      const folder = inside(REPOSITORIES, repo.dir);
      const commits = await storedCommits(dir, repo);
      // A commit that is read back from the dataset does not know its day or time.
      const held = commits.find((other) => other.dir === repo.dir);
      const { day = held?.day, time = held?.time } = files;
      const others = commits.filter((other) => other.dir !== repo.dir);
      const sequence = Math.max(0, ...others.map((other) => other.sequence)) + 1;
      await updateFolder(dir, folder, await repositoryFolder(repo, { ...files, day, time }, sequence));
    },
    async writeExtractionRecord(name, { key, ref, tasks, languages }): Promise<void> {
      const files = await fingerprintFiles(dir, name);
      const record = jsonFile(extractionRecordSchema, { format: FORMAT, key, ref, tasks, languages, files });
      await editFiles(dir, inside(REPOSITORIES, name), new Map([[REPOSITORY_FILES.extraction, record]]));
    },
    writeTask: async (files) =>
      replaceFolder(dir, inside(TASKS, files.task.id), taskFolder(await withCalibration(dir, files))),
    async writeRevision(revision): Promise<void> {
      const others = await readRevisions(
        dir,
        (key) => featureName(key) === featureName(revision.feature_key),
      );
      const { sequence = Math.max(0, ...others.map((other) => other.sequence ?? 0)) + 1 } = revision;
      const edits = new Map([
        [revisionFileName(revision.basis), jsonFile(revisionSchema, { ...revision, sequence })],
      ]);
      await editFiles(dir, inside(REVISIONS, revision.feature_key), edits);
    },
    async removeRevision({ feature_key, basis }): Promise<void> {
      const folder = inside(REVISIONS, feature_key);
      await editFiles(dir, folder, new Map([[revisionFileName(basis), null]]));
      // Each goes only if it is now empty.
      for (const each of [folder, REVISIONS]) await rmdir(join(dir, each)).catch(() => undefined);
    },
    removeRepository: async (name) => removeFolder(dir, inside(REPOSITORIES, name)),
    async removeTask(id): Promise<void> {
      const folder = inside(TASKS, id);
      // The last chance to learn what an acceptance of it covered.
      await recordBases(dir, [id]);
      await removeFolder(dir, folder);
    },
  };
}

/** Other tools write a `dataset.json` too, and their folders must not be called damaged. */
async function isOurs(manifest: string): Promise<boolean> {
  return /"format"\s*:\s*\d/.test(await readText(manifest));
}

async function startDataset(dir: string): Promise<Dataset> {
  await mkdir(dir, { recursive: true });
  await editFiles(dir, '.', new Map([[MANIFEST, jsonFile(manifestSchema, { format: FORMAT })]]));
  return openStoredDataset(dir);
}

function inside(parent: string, name: string): string {
  if (taskSchema.shape.id.safeParse(name).success) return join(parent, name);
  throw new UsageError(
    `"${name}" cannot name a folder in ${parent}/. Use only letters, digits, ".", "_" and "-".`,
  );
}
