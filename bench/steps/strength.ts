import { readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { sum } from '../../base/collections.js';
import { rank } from '../../dataset/splits/rank.js';
import { type Row, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository, type StoredTask } from '../harness/stored.js';
import { addGenerated, unpackSource } from '../plain/files.js';
import { type Desk, runPytest, timePytest, workspaceOf } from '../plain/pytest.js';
import { buildVenv } from '../plain/venv.js';

const STRATA = ['S1', 'S2', 'S3', 'S4'];

const survivorSchema = z.object({ file: z.string(), line: z.int(), diff: z.string() });
const measuresSchema = z.object({
  strength: z
    .object({ score: z.number(), line_coverage: z.number(), survivors: z.array(survivorSchema) })
    .nullable(),
  difficulty: z.object({ stratum: z.string() }).nullable(),
});

type Measured = StoredTask & z.infer<typeof measuresSchema> & { log: string };
type Survivor = z.infer<typeof survivorSchema> & { task: StoredTask };

async function readMeasures(task: StoredTask): Promise<Measured> {
  const measures = measuresSchema.parse(JSON.parse(await readFile(join(task.folder, 'task.json'), 'utf8')));
  const log = measures.strength ? await readFile(join(task.folder, 'logs', 'strength.log'), 'utf8') : '';
  return { ...task, ...measures, log };
}

function scores(name: string, tasks: readonly Measured[]): Row {
  const measured = tasks.flatMap(({ strength }) => strength ?? []);
  return [
    name,
    `${measured.length} of ${tasks.length}`,
    median(measured.map(({ score }) => score)).toFixed(2),
    median(measured.map(({ line_coverage }) => line_coverage)).toFixed(2),
    tasks.filter(({ flags }) => flags.includes('weak-tests')).length,
    ...STRATA.map((stratum) => tasks.filter(({ difficulty }) => difficulty?.stratum === stratum).length),
  ];
}

/** The runner's start is shared among the mutants. Hangs and partial solutions are left out. */
function cost(tasks: readonly Measured[]): { mutants: number; hangs: number; seconds: number } {
  const lines = tasks.flatMap(({ log }) => [...log.matchAll(/^(\w+) +([\d.]+) s {2}(\w+)/gm)]);
  const entries = lines.map(([, status, seconds, kind]) => ({ status, kind, seconds: Number(seconds) }));
  const aside = entries.filter(({ status, kind }) => status === 'hung' || kind === 'without');
  const totals = entries.filter(({ status }) => status === 'total');
  const mutants = entries.length - aside.length - totals.length;
  const spent = sum(totals.map(({ seconds }) => seconds)) - sum(aside.map(({ seconds }) => seconds));
  return { mutants, hangs: aside.filter(({ kind }) => kind !== 'without').length, seconds: spent / mutants };
}

/** At level 1 the solved tree is the source. */
async function laySource(desk: Desk): Promise<void> {
  await rm(workspaceOf(desk), { recursive: true, force: true });
  await unpackSource(desk.repository, workspaceOf(desk));
  await addGenerated(desk.repository, workspaceOf(desk));
}

async function timeSuite(desk: Desk, repeats: number): Promise<number> {
  await laySource(desk);
  const seconds: number[] = [];
  // The first run fills the bytecode cache.
  for (let run = 0; run <= repeats; run++) seconds.push((await timePytest(desk, ['-q'])).seconds);
  return median(seconds.slice(1));
}

/** Why a mutant does not survive all of its task's hidden tests, if it does not. */
async function replay({ task, diff }: Survivor, desk: Desk): Promise<string | undefined> {
  const cwd = workspaceOf(desk);
  await laySource(desk);
  const applied = await execa('git', ['apply'], { cwd, input: diff, reject: false });
  if (applied.failed) return `its diff does not apply: ${applied.stderr}`;

  const hidden = [...task.fail_to_pass, ...task.hidden_pass_to_pass];
  const files = new Set(hidden.map((test) => join(cwd, test.replace(/::.*/s, ''))));
  const selection = join(desk.folder, 'selection.json');
  await writeFile(selection, JSON.stringify(hidden));
  const { outcomes } = await runPytest(desk, ['-p', 'bench_select', `--bench-select=${selection}`, ...files]);
  const killer = hidden.find((test) => outcomes.get(test) !== 'passed');
  return killer && `${killer} does not pass`;
}

function drawSurvivors(tasks: readonly Measured[], { samples, seed }: Bench): Survivor[] {
  const place = ({ task, diff }: Survivor): number => rank(seed, task.id + diff);
  return tasks
    .flatMap((task) => task.strength?.survivors.map((survivor) => ({ ...survivor, task })) ?? [])
    .sort((a, b) => place(a) - place(b))
    .slice(0, samples);
}

async function openDesk(repository: StoredRepository, { scratch, signal }: Bench): Promise<Desk> {
  const folder = join(scratch, basename(repository.folder));
  const request = { repository, minor: pythonMinor(repository), folder: join(folder, 'venv') };
  return { repository, venv: await buildVenv(request, signal), folder, signal };
}

/** Scores and strata, what a mutant costs, and whether survivors survive plain pytest too. */
export async function strength(bench: Bench): Promise<Findings> {
  const repositories = await readRepositories(bench.dataset, bench.repos);
  const all: Measured[] = [];
  for (const task of repositories.flatMap(({ tasks }) => tasks)) all.push(await readMeasures(task));
  const drawn = drawSurvivors(all, bench);

  const scoreRows: Row[] = [];
  const costRows: Row[] = [];
  const ratios: number[] = [];
  const problems: Row[] = [];
  for (const repository of repositories) {
    const tasks = all.filter(({ repo }) => repo.dir === basename(repository.folder));
    scoreRows.push(scores(repository.name, tasks));
    const { mutants, hangs, seconds } = cost(tasks);
    if (mutants === 0) continue;
    const desk = await openDesk(repository, bench);
    const suite = await timeSuite(desk, bench.repeats);
    ratios.push(seconds / suite);
    costRows.push([repository.name, mutants, hangs, ...[seconds, suite, seconds / suite].map(rounded)]);
    for (const survivor of drawn.filter(({ task }) => tasks.some(({ id }) => id === task.id))) {
      const problem = await replay(survivor, desk);
      if (problem) problems.push([survivor.task.id, `${survivor.file}:${survivor.line}`, problem]);
    }
  }
  if (ratios.length === 0) throw new Error('No task has a strength. Extract without --mutants 0.');

  return {
    sound: problems.length === 0,
    markdown: [
      table(
        ['Repository', 'Tasks measured', 'Median score', 'Median coverage', 'Weak', ...STRATA],
        [...scoreRows, scores('All', all)],
      ),
      table(['Repository', 'Mutants', 'Hangs', 'A mutant (s)', 'Plain suite (s)', 'Ratio'], costRows),
      `A mutant costs ${rounded(sum(ratios) / ratios.length)} of a plain run of the suite on average, hangs aside.`,
      `${drawn.length - problems.length} of ${drawn.length} surviving mutants also survive plain pytest.`,
      table(['Task', 'Mutant', 'Problem'], problems),
    ],
  };
}

function rounded(value: number): string {
  return value.toFixed(3);
}
