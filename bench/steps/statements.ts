import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../base/locations.js';
import { some, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository, type StoredTask } from '../harness/stored.js';
import { findPython } from '../plain/venv.js';

const LEVELS = ['fuzzy-1', 'fuzzy-2', 'fuzzy-3', 'full'];
const GATES = ['pass_to_pass', 'fail_to_pass', 'stub', 'gold', 'rename', 'literals', 'leak'];
/** A task that was stored before a gate came is not held to it. */
const LATER_GATES = ['black_box'];

function readSpecs({ folder }: StoredTask): Promise<string[]> {
  return Promise.all(LEVELS.map((level) => readFile(join(folder, 'specs', `${level}.md`), 'utf8')));
}

function isNested(specs: readonly string[]): boolean {
  return specs.slice(1).every((spec, index) => {
    const lines = new Set(spec.split('\n'));
    return specs[index]?.split('\n').every((line) => lines.has(line));
  });
}

/** Runs the check that shares no code with the writer, on a Python that can parse every repository. */
async function checkAgainstReferences(bench: Bench, repositories: StoredRepository[]): Promise<Findings> {
  const minors = repositories.map(pythonMinor).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const python = await findPython(minors[0] ?? '3');
  const script = packagePath('bench', 'plain', 'bench_statements.py');
  const names = repositories.map(({ name }) => `--repo=${name}`);
  const run = await execa(python.path, ['-B', script, ...names, bench.dataset], {
    reject: false,
    cancelSignal: bench.signal,
  });
  if (run.stdout === '') throw new Error(`The statements could not be checked: ${run.stderr}`);
  return { sound: run.exitCode === 0, markdown: [run.stdout] };
}

/** The stored tasks' gates and flags, and what their statements hold that they should not. */
export async function statements(bench: Bench): Promise<Findings> {
  const repositories = await readRepositories(bench.dataset, bench.repos);
  const checked = await checkAgainstReferences(bench, repositories);
  const tasks = repositories.flatMap((stored) => [...stored.tasks, ...stored.fromScratch]);
  const specs = await Promise.all(tasks.map(readSpecs));
  const wrong = tasks.filter(
    ({ gates }, index) =>
      !isNested(specs[index] ?? []) ||
      [...GATES, ...LATER_GATES.filter((gate) => gate in gates)].some(
        (gate) => gates[gate]?.status !== 'passed',
      ),
  );
  const atLevel = (level: number): StoredTask[] => tasks.filter((task) => task.level === level);
  const flags = [...new Set(tasks.flatMap((task) => task.flags))].sort();

  return {
    sound: wrong.length === 0 && checked.sound,
    markdown: [
      `${tasks.length - wrong.length} of ${tasks.length} tasks have four nested statements and passed their gates. ${some(wrong.map(({ id }) => id))}`,
      ...checked.markdown,
      table(
        ['Statement', 'Median words', 'Median share of the facts that tests need'],
        LEVELS.map((level, index) => [
          level,
          median(specs.map((ofTask) => ofTask[index]?.split(/\s+/).length ?? 0)),
          median(tasks.map(({ spec_coverage }) => spec_coverage[level] ?? 0)).toFixed(2),
        ]),
      ),
      table(
        ['Level', 'Tasks', ...flags, 'No flag'],
        [1, 2].map((level) => [
          level,
          atLevel(level).length,
          ...flags.map((flag) => atLevel(level).filter((task) => task.flags.includes(flag)).length),
          atLevel(level).filter((task) => task.flags.length === 0).length,
        ]),
      ),
    ],
  };
}
