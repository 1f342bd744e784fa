import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { openDataset, type Report, reportSchema } from '../../index.js';
import { probeBubblewrap } from '../../runtime/local/bubblewrap.js';
import { cli, newFolder } from '../support/cli.js';
import { fieldLines, missingFrom, recordedLines, releasePath } from './surface.js';

const REJECTED = 'examples__kitty.78167357.Schedule.d89affec.lv1';
const ACCEPTED = 'examples__kitty.78167357.settling.4c231786.lv1';
const FROM_SCRATCH = 'examples__kitty.78167357.settling.9a8b5f5f.lv2';
const IDS = [REJECTED, ACCEPTED, FROM_SCRATCH];

const bubblewrap = await probeBubblewrap();

let copy: string;

beforeEach(() => {
  copy = newFolder();
  cpSync(releasePath(), copy, { recursive: true });
});

const storedText = (...path: string[]) => readFileSync(releasePath(...path), 'utf8');
const stored = (...path: string[]) => JSON.parse(storedText(...path));
const storedTask = (id: string) => stored('dataset', 'tasks', id, 'task.json');
const storedLines = (...path: string[]) =>
  recordedLines(join(...path)).map((line): object => JSON.parse(line));
const statuses = ({ results }: Report) => results.map(({ status }) => status);

/** Runs a command on the copy, and checks that it prints every field that the release printed. */
async function run<T>(command: string, ...more: string[]): Promise<T> {
  const dataset = command.startsWith('compare') ? [] : ['--dataset', 'dataset'];
  const { exitCode, stdout, stderr } = await cli([...command.split(' '), ...more, ...dataset, '--json'], {
    cwd: copy,
  });
  expect(exitCode, stderr).toBe(0);
  const printed: T = JSON.parse(stdout);
  const fields = recordedLines('fields.txt').filter((line) => line.startsWith(`${command}: `));
  expect(fields).not.toEqual([]);
  expect(missingFrom(fieldLines(printed, `${command}: `), fields)).toEqual([]);
  return printed;
}

test('the library reads all that the dataset holds', async () => {
  const dataset = await openDataset(join(copy, 'dataset'));
  const tasks = await dataset.tasks();
  expect(tasks).toMatchObject(IDS.map(storedTask));
  for (const task of tasks) {
    const folder = join('dataset', 'tasks', task.id);
    const { goldPatch, testsPatch, samplePatch, facts, specs, logs } = await dataset.taskFiles(task);
    const textsIn = (name: string) =>
      readdirSync(releasePath(folder, name)).map((file) => storedText(folder, name, file));
    expect([goldPatch, testsPatch, samplePatch].map(String)).toEqual(
      ['gold', 'tests', 'sample'].map((name) => storedText(folder, `${name}.patch`)),
    );
    expect(facts).toMatchObject(stored(folder, 'facts.json'));
    expect(Object.values(specs).sort()).toEqual(textsIn('specs').sort());
    expect(Object.values(logs).sort()).toEqual(textsIn('logs').sort());
  }

  const folder = join('dataset', 'repos', 'examples__kitty.78167357');
  expect(await dataset.repositories()).toMatchObject([stored(folder, 'repository.json')]);
  expect(await dataset.candidates()).toMatchObject(storedLines(folder, 'candidates.jsonl'));
  expect(await dataset.repository('examples__kitty.78167357')).toMatchObject({
    environment: {
      settings: stored(folder, 'environment.json'),
      lock: storedText(folder, 'requirements.lock'),
    },
    baseline: stored(folder, 'baseline.json'),
  });
});

test('the decisions and the splits hold', async () => {
  expect(await run('list')).toMatchObject({
    tasks: [
      { id: REJECTED, decision: { decision: 'reject', why: 'kept out, to have a rejection' } },
      { id: ACCEPTED, decision: { decision: 'accept' } },
      { id: FROM_SCRATCH, decision: null },
    ],
  });
  await run('splits --keep');
  const dataset = await openDataset(join(copy, 'dataset'));
  for (const split of ['lite', 'fast', 'full']) {
    const ids = (await dataset.tasks({ split })).map(({ id }) => id);
    expect(ids).toEqual(recordedLines(`dataset/splits/${split}.txt`));
  }
});

test('show prints a task as it was stored, and checkout writes its statement', async () => {
  expect(await run('show', FROM_SCRATCH)).toMatchObject(storedTask(FROM_SCRATCH));
  await run('checkout', ACCEPTED, 'work');
  expect(readFileSync(join(copy, 'work', 'TASK.md'), 'utf8')).toBe(
    storedText('dataset', 'tasks', ACCEPTED, 'specs', 'full.md'),
  );
  expect(existsSync(join(copy, 'work', 'src', 'kitty', 'settling.py'))).toBe(false);
});

test('the runs are read, compared and shown in the report', async () => {
  for (const name of ['graded', 'inferred'])
    expect(reportSchema.parse(stored(name, 'report.json'))).toMatchObject(stored(name, 'report.json'));
  expect(await run('compare graded inferred')).toMatchObject({
    pairs: [{ flipped: [{ instance_id: ACCEPTED, baseline: 1, run: 0 }] }],
    warnings: [],
  });
  expect(await run('report --run graded inferred')).toMatchObject({ tasks: 3 });
  expect(existsSync(join(copy, 'dataset', 'report.html'))).toBe(true);
});

test('the oracle goes on with its log', async () => {
  const answer = await run('oracle ask', ACCEPTED, 'What does settle return?', '--log', 'oracle.json');
  expect(answer).toMatchObject({ questions_left: 14 });
  const { turns } = JSON.parse(readFileSync(join(copy, 'oracle.json'), 'utf8'));
  expect(turns).toMatchObject([...stored('oracle.json').turns, { outcome: 'answered' }]);
});

test('the tasks of both levels pass their gates, and are not held to a later one', async () => {
  const gates = { black_box: { status: 'not-run', summary: 'the task was stored before this gate existed' } };
  expect(await run('verify --split full')).toMatchObject({
    tasks: [ACCEPTED, FROM_SCRATCH].map((id) => ({ id, status: 'passed', gates })),
  });
});

test('gold resolves every task, and an empty patch none', async () => {
  expect(statuses(await run('eval -p gold'))).toEqual(['resolved', 'resolved', 'resolved']);
  expect(statuses(await run('eval -p empty'))).toEqual(['unresolved', 'unresolved', 'unresolved']);
});

test('grading a stored run again gives the same verdicts', async () => {
  expect(statuses(await run('eval -p graded'))).toEqual(['not-applied', 'resolved', 'unresolved']);
  expect(statuses(await run('eval -p inferred'))).toEqual(['unresolved']);
});

// The run was isolated, and is rightly refused where the rest of it would not be.
test.runIf(bubblewrap.status === 'ready')('infer resumes its run, and repeats no attempt', async () => {
  const { agent_command } = stored('inferred', 'run.json').settings;
  const command = 'infer --out inferred --spec fuzzy-1 --oracle --network none';
  await run(command, '--agent-command', agent_command, '--task-id', ACCEPTED);
  expect(readFileSync(join(copy, 'inferred', 'output.jsonl'), 'utf8')).toBe(
    storedText('inferred', 'output.jsonl'),
  );
});

test.each([
  ['featurebench', [ACCEPTED], 'data/full.jsonl'],
  ['harbor', [ACCEPTED, FROM_SCRATCH], `tasks/${FROM_SCRATCH}/task.toml`],
  ['swebench', [ACCEPTED, FROM_SCRATCH], 'tasks.jsonl'],
  ['parquet', [ACCEPTED, FROM_SCRATCH], 'data/full.parquet'],
])('the dataset is exported as %s', async (format, tasks, file) => {
  expect(await run(`export --format ${format} --out exported`)).toMatchObject({
    tasks: tasks.map((id) => ({ id, digest: storedTask(id).digest })),
  });
  expect(readFileSync(join(copy, 'exported', file)).length).toBeGreaterThan(0);
});
