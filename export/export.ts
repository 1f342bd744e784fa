import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { unique } from '../base/collections.js';
import { UsageError } from '../base/errors.js';
import { packagePath } from '../base/locations.js';
import { inspectTarget } from '../dataset/files/target-folder.js';
import { type Dataset, openDataset } from '../dataset/read/dataset.js';
import type { Task } from '../dataset/schema/task.js';
import { fillFolder, writeTree } from '../tree/disk.js';
import { nestTree, type Tree, textFile } from '../tree/tree.js';
import { datasetCard } from './card.js';
import { chooseTasks, type OmittedTask } from './choose.js';
import { ContextWriter } from './context-writer.js';
import { featurebench } from './formats/featurebench.js';
import type { ExportChoice, ExportFormat } from './formats/format.js';
import { harbor } from './formats/harbor.js';
import type { FormatName } from './formats/names.js';
import { parquet } from './formats/parquet.js';
import { swebench } from './formats/swebench.js';
import { type ExportOptions, readOptions } from './options.js';
import { describeSource, type ExportedSource, licenseFolder, sourceCaveats } from './sources.js';
import { prepareTask } from './task/exported-task.js';
import { licenseFiles } from './task/licenses.js';
import { packWorkspaces } from './task/workspaces.js';

const FORMATS: Record<FormatName, ExportFormat> = { featurebench, harbor, swebench, parquet };

const GRADER_CAVEATS = [
  'The grader does not have the reference. It excuses no flaky test, and reports neither "suspicious" nor "agreement".',
  "It guesses from the reference's source what a solution may do, such as reading the stack. It may allow more than eval.",
];

/** `export.json`. */
export interface Manifest extends ExportChoice {
  format: 1;
  target: FormatName;
  registry?: string;
  platform?: string;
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
export async function exportTasks(given: ExportOptions): Promise<ExportResult> {
  const options = readOptions(given);
  const dataset = await openDataset(options.dataset ?? 'output');
  const dir = resolve(options.out);
  if ((await inspectTarget(dir)).length > 0)
    throw new UsageError(`${dir} is not empty. Choose a new or empty folder.`);
  const { tasks, left_out } = await chooseTasks(dataset, FORMATS[options.format], options);

  return fillFolder(dir, async () => {
    const manifest = { ...(await writeTasks(dataset, tasks, { ...options, out: dir })), left_out };
    await writeTree(dir, await commonFiles(manifest));
    return { ...manifest, dir, usage: FORMATS[options.format].usage(manifest) };
  });
}

async function writeTasks(
  dataset: Dataset,
  tasks: readonly Task[],
  { format: target, out, split = 'full', spec = 'full', signal, ...options }: ExportOptions,
): Promise<Omit<Manifest, 'left_out'>> {
  const format = FORMATS[target];
  const { baseImage, registry, platform, verifier = target === 'harbor' ? 'compose' : undefined } = options;
  const choice = { split: split.replace(/\W/g, '_'), spec, verifier };
  const contexts = new ContextWriter();
  const rows: unknown[] = [];
  const taskOptions = { spec, baseImage, registry, platform, imageExtension: format.imageExtension };
  const written: Manifest['tasks'] = [];
  const sources: ExportedSource[] = [];
  const caveats = [...format.caveats(choice), ...GRADER_CAVEATS];

  for (const repo of new Map(tasks.map(({ repo }) => [repo.dir, repo])).values()) {
    const repository = await dataset.repository(repo.dir);
    const group = tasks.filter((task) => task.repo.dir === repo.dir);
    for await (const packed of packWorkspaces(dataset, repository, group, signal)) {
      const exported = await prepareTask(packed, taskOptions);
      const { task } = exported;
      const context = format.contextFolder?.(task.id) ?? `images/${task.id}`;
      await contexts.write(join(out, context), exported.context);
      if (format.taskFiles) await writeTree(out, format.taskFiles(exported, choice));
      rows.push(await format.row?.(exported, choice));
      written.push({ id: task.id, digest: task.digest, image: exported.image, context });
    }
    await writeTree(out, nestTree(licenseFolder(repo), licenseFiles(repository)));
    sources.push(describeSource(repo, repository, group.length));
    caveats.push(...(await sourceCaveats(repo, repository, group)));
  }
  if (format.sharedFiles) await writeTree(out, format.sharedFiles(rows, choice));
  return {
    format: 1,
    target,
    ...choice,
    registry,
    platform,
    tasks: written,
    sources,
    caveats: unique(caveats),
  };
}

async function commonFiles(manifest: Manifest): Promise<Tree> {
  // Level-2 tasks of one repository share an image.
  const images = new Map(manifest.tasks.map(({ image, context }) => [image, `${image} ${context}\n`]));
  const template = await readFile(packagePath('docker', 'build-images.sh'), 'utf8');
  const script = template.replace(/^platform=$/m, `platform=${manifest.platform ?? ''}`);
  return new Map([
    ['README.md', textFile(datasetCard(FORMATS[manifest.target], manifest))],
    ['build-images.sh', { ...textFile(script), mode: 'executable' }],
    ['images.txt', textFile([...images.values()].join(''))],
    // Last, so that an export which was killed has none.
    ['export.json', textFile(`${JSON.stringify(manifest, null, 2)}\n`)],
  ]);
}
