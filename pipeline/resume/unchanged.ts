import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { fingerprint } from '../../base/fingerprint.js';
import { packagePath } from '../../base/locations.js';
import { oncePer } from '../../base/once-per.js';
import {
  type ExtractionSummary,
  fingerprintFiles,
  readExtractionRecord,
} from '../../dataset/files/extraction-record.js';
import { storedCommits } from '../../dataset/files/history.js';
import { readCandidates, readRepositoryRecord } from '../../dataset/files/repository-folder.js';
import { readJson } from '../../dataset/files/stored-file.js';
import { readTask, readTaskFiles } from '../../dataset/files/task-folder.js';
import { taskDigest } from '../../dataset/schema/identity.js';
import { isSamePlace, REPOSITORIES, REPOSITORY_FILES, TASKS } from '../../dataset/schema/layout.js';
import { baselineSchema } from '../../dataset/schema/repository.js';
import { findStale } from '../../dataset/write/store.js';
import { memoryLimit } from '../../runtime/memory-limit.js';
import { readTree } from '../../tree/disk.js';
import { countTests } from '../baseline/left-out.js';
import { type ExtractJob, pruningOf } from '../job/job.js';
import type { Done } from '../job/outcome.js';
import { recipeSchema } from '../job/settings.js';
import { hasDueRevision } from '../revise/carry.js';

/** The code that decides what the tasks are. After an upgrade they are worked out again, from the recorded runs. */
const CODE = ['dist/pipeline', 'dist/execution', 'dist/extractors', 'dist/probe', 'extractors/python'];

const codeDigest = oncePer(() => Promise.all(CODE.map(programsIn)).then(fingerprint));

export async function summaryFor(
  { request, settings, languages }: ExtractJob,
  tasks: string[],
): Promise<ExtractionSummary> {
  const { repo: _, ref = null, ...overrides } = request;
  // Only their names: a dataset must not hold even a hash of a secret.
  const variables = overrides.pass_env?.filter((name) => name in process.env);
  const code = await codeDigest();
  const key = fingerprint(code, recipeSchema.parse(settings), overrides, variables, memoryLimit());
  return { key, ref, tasks, languages };
}

/** The result in a folder under `repos/`, if it is whole and is what the job would give again. */
export async function findUnchanged(job: ExtractJob, dir: string): Promise<Done | undefined> {
  const { out, force, dryRun, model } = job.settings;
  // A model that gave no answer last time may give one now.
  if (force || dryRun || model) return undefined;
  const stored = await readExtractionRecord(out, dir);
  if (stored?.key !== (await summaryFor(job, [])).key) return undefined;
  try {
    if (stored.files !== (await fingerprintFiles(out, dir))) return undefined;
    const folder = join(out, REPOSITORIES, dir);
    const [record, ids] = [await readRepositoryRecord(folder), new Set(stored.tasks)];
    const stale = await findStale(out, record, ids, pruningOf(job));
    if (stale.tasks.length + stale.repositories.length > 0) return undefined;
    // Storing an earlier commit again is what makes it the one that is kept.
    const latest = (await storedCommits(out, record)).findLast((other) => isSamePlace(other, record));
    if (job.isAlone && latest?.dir !== dir) return undefined;
    for (const id of ids) if (!(await isCurrent(out, id))) return undefined;
    return {
      status: 'done',
      commit: record.commit,
      tasks: stored.tasks,
      candidates: (await readCandidates(folder)).filter(({ task }) => task === null || ids.has(task)),
      tests: countTests(await readJson(join(folder, REPOSITORY_FILES.baseline), baselineSchema)),
      unchanged: true,
    };
  } catch (error) {
    // Extracting again mends what is missing or damaged.
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Whole, and with the revision that is kept for it, which may have come from another commit or dataset since. */
async function isCurrent(root: string, id: string): Promise<boolean> {
  const folder = join(root, TASKS, id);
  const files = await readTaskFiles(folder, await readTask(folder));
  return taskDigest(files) === files.task.digest && hasDueRevision(root, files);
}

async function programsIn(folder: string): Promise<unknown> {
  return [...(await readTree(packagePath(folder)))].filter(([path]) => /\.(c?js|py)$/.test(path));
}
