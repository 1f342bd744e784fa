import { rm, writeFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { packagePath } from '../../base/locations.js';
import { tell } from '../../cli/terminal/print.js';
import { featcarve } from '../harness/featcarve.js';
import { type Row, some, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredTask } from '../harness/stored.js';
import { addGenerated, unpackSource } from '../plain/files.js';
import { type Desk, sourceDesk, timeCommand, workspaceOf } from '../plain/pytest.js';

const RECORDING_MS = 20_000;

const resultSchema = z.object({
  instance_id: z.string(),
  status: z.string(),
  agreement: z.number().nullable(),
  suspicious: z.array(z.string()),
});

type Result = z.infer<typeof resultSchema>;

/** A prediction that replays what the reference answered while the hidden tests ran. */
async function tableFor(task: StoredTask, desk: Desk): Promise<object> {
  const workspace = workspaceOf(desk);
  const git = (...args: string[]): Promise<{ stdout: string }> =>
    execa('git', args, { cwd: workspace, stripFinalNewline: false, maxBuffer: 500_000_000 });
  await rm(workspace, { recursive: true, force: true });
  await unpackSource(desk.repository, workspace);
  await addGenerated(desk.repository, workspace);
  // The index holds the source without the feature, so that git's diff is the prediction.
  const gold = join(task.folder, 'gold.patch');
  await git('init', '--quiet');
  await git('add', '--all', '--force');
  await git('apply', '--cached', '--reverse', gold);

  const ranges: Record<string, number[][]> = {};
  for (const { file, lines } of task.removed.filter(({ file }) => file.endsWith('.py')))
    ranges[join(workspace, file)] = [...(ranges[join(workspace, file)] ?? []), ...lines];
  const tests = [...task.fail_to_pass, ...task.hidden_pass_to_pass];
  const [selection, job] = [join(desk.folder, 'selection.json'), join(desk.folder, 'table.json')];
  const options = [
    '-q',
    '--rootdir',
    workspace,
    '--tb=no',
    '-p',
    'bench_select',
    `--bench-select=${selection}`,
  ];
  const files = new Set(tests.map((test) => join(workspace, test.replace(/::.*/s, ''))));
  const root = task.import_roots[0] ?? '.';
  await writeFile(selection, JSON.stringify(tests));
  await writeFile(
    job,
    JSON.stringify({ ranges, root: join(workspace, root), arguments: [...options, ...files] }),
  );
  const script = packagePath('bench', 'plain', 'bench_table.py');
  const recorded = await timeCommand(desk, [desk.venv.python, script, job], RECORDING_MS);
  if (recorded.exitCode !== 0) return { instance_id: task.id, model_patch: '' };

  const changed = [...Object.keys(ranges), posix.join(root, 'recorded_answers.py')];
  await git('add', '--intent-to-add', '--force', ...changed);
  return { instance_id: task.id, model_patch: (await git('diff', '--binary')).stdout };
}

async function grade(predictions: string, tasks: readonly StoredTask[], bench: Bench): Promise<Result[]> {
  const { dataset, scratch, jobs, signal } = bench;
  const options = ['--dataset', dataset, '--out', join(scratch, 'run'), '--force', '--jobs', String(jobs)];
  const ids = tasks.map(({ id }) => id);
  const report = await featcarve(['eval', '-p', predictions, ...options, '--task-id', ...ids], signal);
  return z.object({ results: z.array(resultSchema) }).parse(report).results;
}

function rowOf(name: string, tables: readonly Result[], gold: readonly Result[]): Row {
  const passing = tables.filter(({ status }) => status === 'resolved');
  const caught = (by: RegExp): number =>
    passing.filter(({ suspicious }) => suspicious.some((reason) => by.test(reason))).length;
  return [
    ...[name, tables.length, gold.filter(({ agreement }) => agreement !== null).length, passing.length],
    ...[caught(/./), caught(/fresh inputs/), caught(/spells out|encoded data|empty functions/)],
    gold.filter(({ suspicious }) => suspicious.length > 0).length,
  ];
}

/** Whether a table of the tests' answers is suspicious wherever it passes, and the reference nowhere. */
export async function tables(bench: Bench): Promise<Findings> {
  const [rows, allTables, allGold]: [Row[], Result[], Result[]] = [[], [], []];
  for (const repository of await readRepositories(bench.dataset, bench.repos)) {
    const { name, tasks } = repository;
    tell(`making tables for ${name}`);
    const folder = join(bench.scratch, basename(repository.folder));
    const desk = await sourceDesk({ repository, minor: pythonMinor(repository), folder }, bench.signal);
    const lines: string[] = [];
    for (const task of tasks) lines.push(`${JSON.stringify(await tableFor(task, desk))}\n`);
    const predictions = join(folder, 'tables.jsonl');
    await writeFile(predictions, lines.join(''));
    const [ofTables, ofGold] = [await grade(predictions, tasks, bench), await grade('gold', tasks, bench)];
    rows.push(rowOf(name, ofTables, ofGold));
    allTables.push(...ofTables);
    allGold.push(...ofGold);
  }
  const idsOf = (results: readonly Result[]): string => some(results.map(({ instance_id }) => instance_id));
  const missed = allTables.filter(
    ({ status, suspicious }) => status === 'resolved' && suspicious.length === 0,
  );
  const doubted = allGold.filter(
    ({ suspicious, agreement }) => suspicious.length > 0 || (agreement ?? 1) < 1,
  );
  const header = [
    ...['Repository', 'Level-1 tasks', 'With fresh inputs', 'Tables that pass', 'Of those, suspicious'],
    ...['By agreement', 'By their text', 'Gold suspicious'],
  ];
  return {
    sound: doubted.length === 0,
    markdown: [
      table(header, [...rows, rowOf('All', allTables, allGold)]),
      missed.length > 0 ? `Tables that pass unnoticed: ${idsOf(missed)}.` : '',
      doubted.length > 0 ? `Gold is suspicious, or disagrees with itself: ${idsOf(doubted)}.` : '',
    ],
  };
}
