import { mkdtemp, readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { execa } from 'execa';
import { type Row, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories, type StoredRepository, type StoredTask } from '../harness/stored.js';
import { removedLines } from './overlap.js';

const LARGE = 300;
/** The mean of FeatureBench's tasks. */
export const FEATUREBENCH_LINES = 790;
const MANY_FILES = 5;
const TEST_FILE = /(^|\/)(tests?\/|conftest\.py$|test_[^/]*$|[^/]*_test\.py$)/;

interface Measured {
  tasks: StoredTask[];
  /** Lines that are not blank. */
  source: number;
  inTasks: number;
}

/** The source is every Python file of a package that some task cuts, tested or not, less its test files. */
async function measure(bench: Bench, { folder, environment, tasks }: StoredRepository): Promise<Measured> {
  const dir = await mkdtemp(join(bench.scratch, 'source-'));
  await execa('tar', ['-xzf', join(folder, 'source.tar.gz'), '-C', dir]);
  const packageOf = (file: string): string => {
    const roots = environment.import_roots.filter((root) => file.startsWith(`${root}/`));
    const [root = ''] = roots.sort((a, b) => b.length - a.length);
    return posix.join(root, posix.relative(root, file).split('/')[0] ?? '');
  };
  const packages = new Set(tasks.flatMap(({ removed }) => removed.map(({ file }) => packageOf(file))));
  const files = (await readdir(dir, { recursive: true })).filter(
    (file) => file.endsWith('.py') && packages.has(packageOf(file)) && !TEST_FILE.test(file),
  );
  const patches = await Promise.all(tasks.map((task) => readFile(join(task.folder, 'gold.patch'), 'utf8')));
  const removed = new Set(patches.flatMap((patch) => [...removedLines(patch)]));

  const measured = { tasks, source: 0, inTasks: 0 };
  for (const file of files) {
    for (const [index, line] of (await readFile(join(dir, file), 'utf8')).split('\n').entries()) {
      measured.source += Number(line.trim() !== '');
      measured.inTasks += Number(removed.has(`diff --git a/${file} b/${file}:${index + 1}`));
    }
  }
  return measured;
}

function row(name: string, all: readonly Measured[]): Row {
  const sizes = all.flatMap(({ tasks }) => tasks.map(({ size }) => size));
  const total = (key: 'source' | 'inTasks'): number => all.reduce((sum, each) => sum + each[key], 0);
  const largest = sizes.filter(({ lines }) => lines >= FEATUREBENCH_LINES);
  return [
    name,
    sizes.length,
    median(sizes.map(({ lines }) => lines)),
    sizes.filter(({ lines }) => lines >= LARGE).length,
    largest.length,
    largest.filter(({ files }) => files >= MANY_FILES).length,
    total('source'),
    `${Math.round((100 * total('inTasks')) / total('source'))}%`,
  ];
}

/** How large the level-1 tasks are, and how much of the source they hold between them. */
export async function size(bench: Bench): Promise<Findings> {
  const measured = new Map<string, Measured>();
  for (const repository of await readRepositories(bench.dataset, bench.repos))
    if (repository.tasks.length > 0) measured.set(repository.name, await measure(bench, repository));
  const heads = [
    `${LARGE} lines or more`,
    `${FEATUREBENCH_LINES} or more`,
    `And in ${MANY_FILES} files or more`,
  ];
  return {
    sound: true,
    markdown: [
      table(
        ['Repository', 'Tasks', 'Median lines', ...heads, 'Source lines', 'In some task'],
        [...[...measured].map(([name, each]) => row(name, [each])), row('All', [...measured.values()])],
      ),
    ],
  };
}
