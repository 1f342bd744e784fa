import { existsSync } from 'node:fs';
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { fillFolder, writeTree } from '../tree/disk.js';
import { type GitContext, git, gitBytes, isolatedContext } from '../tree/git.js';
import { commitTrees, splitRecords } from '../tree/git-objects.js';
import { ignorePatterns } from '../tree/gitignore.js';
import { applyPatch } from '../tree/patch.js';
import { type Tree, textFile } from '../tree/tree.js';
import { damaged } from './files/stored-file.js';
import { inspectTarget } from './files/target-folder.js';
import { patched, taskTrees } from './files/task-trees.js';
import { seenBy } from './files/variant-project.js';
import type { Dataset } from './read/dataset.js';
import type { SpecLevel } from './schema/fact.js';
import { TASK_FILES, TASKS } from './schema/layout.js';
import { withoutInterface } from './schema/statement.js';
import type { Task, TaskFiles } from './schema/task.js';

/** How much an agent is shown. */
export interface CheckoutOptions {
  /** Defaults to `full`. */
  spec?: SpecLevel;
  /** False leaves the signatures out of the statement. */
  interface?: boolean;
  /** The hidden tests to commit with the rest: all, or those that the examples came from. */
  visibleTests?: 'all' | 'sample';
}

export interface Checkout {
  task: Task;
  /** Absolute. */
  dir: string;
  /** The statement's file name: `TASK.md`, unless the repository has one of its own. */
  statement: string;
  warnings: string[];
}

interface Contents {
  tracked: Tree;
  generated: Tree;
  spec: string;
}

/** Outranks the repository's own attributes, so that git never converts a file. */
const ATTRIBUTES = '* -text !eol -ident !filter !working-tree-encoding !diff\n';

/** Outranks the user's settings, so that a plain `git apply` keeps every byte. */
const CONFIG = '[core]\n\tautocrlf = false\n[apply]\n\twhitespace = nowarn\n\tignoreWhitespace = no\n';

/** Writes the workspace that an agent gets: a repository with one commit and a clean status. */
export async function checkout(
  dataset: Dataset,
  id: string,
  path: string,
  options: CheckoutOptions = {},
): Promise<Checkout> {
  const dir = resolve(path);
  const task = await dataset.task(id);
  if ((await inspectTarget(dir)).length > 0)
    throw new UsageError(`${dir} is not empty. Choose a new or empty folder.`);
  const files = await dataset.taskFiles(task);
  const contents = await readContents(dataset, files, options);
  const lacksSample = options.visibleTests === 'sample' && files.samplePatch.length === 0;
  const warnings = lacksSample
    ? ['No example of this task came from a test, so no hidden test is shown.']
    : [];
  return { task, dir, statement: await fillFolder(dir, () => writeWorkspace(dir, contents)), warnings };
}

async function readContents(dataset: Dataset, files: TaskFiles, options: CheckoutOptions): Promise<Contents> {
  const { task } = files;
  const level = options.spec ?? 'full';
  const spec = files.specs[level];
  if (spec === undefined)
    throw damaged(join(dataset.dir, TASKS, task.id), `${TASK_FILES.specs}/${level}.md is missing`);
  const repository = await seenBy(await dataset.repository(task.repo.dir), files);
  const trees = await taskTrees(repository, files);
  const generated = [...repository.environment.generated].filter(
    ([path]) => task.level === 1 && !trees.workspace.has(path) && !trees.solved.has(path),
  );
  let tracked = options.visibleTests === 'all' ? trees.withTests : trees.workspace;
  if (options.visibleTests === 'sample') tracked = await patched(applyPatch, tracked, files, 'samplePatch');
  return {
    tracked,
    generated: new Map(generated),
    spec: options.interface === false ? withoutInterface(spec) : spec,
  };
}

async function writeWorkspace(dir: string, { tracked, generated, spec }: Contents): Promise<string> {
  await writeTree(dir, new Map([...tracked, ...generated]));
  let statement = 'TASK.md';
  // Asking the disk, rather than the tree, also finds `task.md` where case does not count.
  for (let number = 2; tracked.has(statement) || existsSync(join(dir, statement)); number++) {
    statement = `TASK.${number}.md`;
  }
  await writeFile(join(dir, statement), spec, { flag: 'wx' });

  const context = isolatedContext(dir);
  await git(context, ['init', '--initial-branch=main']);
  await appendFile(join(dir, '.git/config'), CONFIG);
  await mkdir(join(dir, '.git/info'), { recursive: true });
  await writeFile(join(dir, '.git/info/attributes'), ATTRIBUTES);
  const exposed = await ignore(context, new Map([[statement, textFile(spec)], ...generated]));
  const main = new Map([...tracked, ...exposed]);
  await commitTrees({ ...context, config: ['core.logAllRefUpdates=false'] }, { main });
  await git(context, ['read-tree', 'main']);
  await git(context, ['update-index', '-q', '--refresh']);
  // What cannot be ignored is committed and marked as skipped, so that no status or diff shows it.
  for (const path of exposed.keys()) await git(context, ['update-index', '--skip-worktree', '--', path]);
  return statement;
}

/** Hides files from git. Gives those that stay visible, since a rule such as `!*.md` in .gitignore outranks ours. */
async function ignore(context: GitContext, files: Tree): Promise<Tree> {
  await writeFile(join(context.cwd, '.git/info/exclude'), ignorePatterns(files.keys()));

  const listing = await gitBytes(context, ['ls-files', '-z', '--others', '--exclude-standard']);
  const visible = new Set(splitRecords(listing).map(String));
  return new Map([...files].filter(([path]) => visible.has(path)));
}
