import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { unique } from '../base/collections.js';
import { UsageError } from '../base/errors.js';
import { packagePath } from '../base/locations.js';
import { inspectTarget } from '../dataset/files/target-folder.js';
import { seenBy } from '../dataset/files/variant-project.js';
import type { Dataset, TaskFilter } from '../dataset/read/dataset.js';
import type { SpecLevel } from '../dataset/schema/fact.js';
import type { Task } from '../dataset/schema/task.js';
import { readChoice } from '../runtime/choice.js';
import { fillFolder, writeTree } from '../tree/disk.js';
import { nestTree, type Tree, textFile } from '../tree/tree.js';
import { datasetCard } from './card.js';
import { chooseTasks, type OmittedTask } from './choose.js';
import { featurebench } from './formats/featurebench.js';
import type { ExportChoice, ExportFormat } from './formats/format.js';
import { harbor } from './formats/harbor.js';
import type { FormatName } from './formats/names.js';
import { parquet } from './formats/parquet.js';
import { swebench } from './formats/swebench.js';
import { describeSource, type ExportedSource, licenseFolder, sourceCaveats } from './sources.js';
import { prepareTask } from './task/exported-task.js';
import { licenseFiles } from './task/licenses.js';

const FORMATS: Record<FormatName, ExportFormat> = { featurebench, harbor, swebench, parquet };

const GRADER_CAVEAT =
  'After a test that hangs or ends the interpreter, the rest count as failed; "featcarve eval" runs them.';

export interface ExportOptions {
  format: FormatName;
  /** A new or empty folder. */
  out: string;
  /** A rejected or superseded task is exported only if `ids` names it. */
  filter?: TaskFilter;
  /** Defaults to `full`. */
  spec?: SpecLevel;
  /** Defaults to `FEATCARVE_BASE_IMAGE`, else to the official image of each task's language. */
  baseImage?: string;
  signal?: AbortSignal;
}

/** `export.json`. */
export interface Manifest extends ExportChoice {
  format: 1;
  target: FormatName;
  tasks: { id: string; digest: string; image: string; context: string }[];
  left_out: OmittedTask[];
  sources: ExportedSource[];
  /** Where the export promises less than featcarve does. */
  caveats: string[];
}

export interface ExportResult extends Manifest {
  /** Absolute. */
  dir: string;
  /** Commands that check the export once its images are built, from within its folder. */
  usage: string[];
}

/** Writes tasks in another tool's format. It runs no repository code, and leaves nothing behind if it fails. */
export async function exportDataset(dataset: Dataset, options: ExportOptions): Promise<ExportResult> {
  const dir = resolve(options.out);
  // The images are for Docker, whichever runtime this machine uses.
  const { baseImage } = readChoice({ runtime: 'docker', baseImage: options.baseImage });
  if ((await inspectTarget(dir)).length > 0)
    throw new UsageError(`${dir} is not empty. Choose a new or empty folder.`);
  const { tasks, left_out } = await chooseTasks(dataset, FORMATS[options.format], options.filter);

  return fillFolder(dir, async () => {
    const manifest = { ...(await writeTasks(dataset, tasks, { ...options, out: dir, baseImage })), left_out };
    await writeTree(dir, await commonFiles(manifest));
    return { ...manifest, dir, usage: FORMATS[options.format].usage(manifest) };
  });
}

async function writeTasks(
  dataset: Dataset,
  tasks: readonly Task[],
  { format: target, out, filter, spec = 'full', baseImage, signal }: ExportOptions,
): Promise<Omit<Manifest, 'left_out'>> {
  const format = FORMATS[target];
  const choice = { split: (filter?.split ?? 'full').replace(/\W/g, '_'), spec };
  const rows: unknown[] = [];
  const taskOptions = { spec, baseImage, imageExtension: format.imageExtension };
  const written: Manifest['tasks'] = [];
  const sources: ExportedSource[] = [];
  const caveats = [...format.caveats, GRADER_CAVEAT];

  for (const repo of new Map(tasks.map(({ repo }) => [repo.dir, repo])).values()) {
    const repository = await dataset.repository(repo.dir);
    const group = tasks.filter((task) => task.repo.dir === repo.dir);
    for (const task of group) {
      signal?.throwIfAborted();
      const files = await dataset.taskFiles(task);
      const exported = await prepareTask(await seenBy(repository, files), files, taskOptions);
      const context = format.contextFolder?.(task.id) ?? `images/${task.id}`;
      await writeTree(out, nestTree(context, exported.context));
      if (format.taskFiles) await writeTree(out, format.taskFiles(exported, choice));
      rows.push(await format.row?.(exported, choice));
      written.push({ id: task.id, digest: task.digest, image: exported.image, context });
    }
    await writeTree(out, nestTree(licenseFolder(repo), licenseFiles(repository)));
    sources.push(describeSource(repo, repository, group.length));
    caveats.push(...(await sourceCaveats(repo, repository, group)));
  }
  if (format.sharedFiles) await writeTree(out, format.sharedFiles(rows, choice));
  return { format: 1, target, ...choice, tasks: written, sources, caveats: unique(caveats) };
}

async function commonFiles(manifest: Manifest): Promise<Tree> {
  // Level-2 tasks of one repository share an image.
  const images = new Map(manifest.tasks.map(({ image, context }) => [image, `${image} ${context}\n`]));
  const script = await readFile(packagePath('docker', 'build-images.sh'));
  return new Map([
    ['README.md', textFile(datasetCard(FORMATS[manifest.target], manifest))],
    ['build-images.sh', { bytes: script, mode: 'executable' }],
    ['images.txt', textFile([...images.values()].join(''))],
    // Last, so that an export which was killed has none.
    ['export.json', textFile(`${JSON.stringify(manifest, null, 2)}\n`)],
  ]);
}
