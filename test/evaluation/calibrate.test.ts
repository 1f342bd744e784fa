import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDataset } from '../../dataset/read/dataset.js';
import { taskDigest } from '../../dataset/schema/identity.js';
import { mergeDatasets } from '../../dataset/write/merge.js';
import type { StatedSetup } from '../../evaluation/calibrate/attempts.js';
import { calibrate } from '../../evaluation/calibrate/calibrate.js';
import { ResultStore } from '../../evaluation/grade/result-store.js';
import { changedSinceRun, type GradingPlan, type PlannedAttempt } from '../../evaluation/plan/plan.js';
import { openRun } from '../../evaluation/run/open.js';
import { edited, gradedRun } from '../report/graded-run.js';
import { cli, newFolder } from '../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../support/many-tasks.js';

const [A, B] = [idOf('a'), idOf('b')];
const VAGUE = { agent: 'codex', model: 'large', spec: 'fuzzy-1' };

const twoTasks = () => madeUpDataset([madeUpTask(A), madeUpTask(B)]);
const record = (dataset: string, runs: string[], stated: StatedSetup = {}) =>
  calibrate({ dataset, runs, stated });
const stored = (dir: string, id: string) =>
  JSON.parse(readFileSync(join(dir, 'tasks', id, 'task.json'), 'utf8'));
const split = (dir: string, name: string) => readFileSync(join(dir, 'splits', `${name}.txt`), 'utf8');
const attempts = async (dir: string) =>
  (await (await openDataset(dir)).summaries()).map(({ calibration }) => calibration?.attempts ?? 0);

test('the command flags what was guessed, lists what nobody resolves, and list and show say so', async () => {
  const dir = await twoTasks();
  const other = edited(gradedRun('told', { [B]: 'wrong' }, { agent: 'codex' }), ({ results }) => {
    results[0].fail_to_pass.failed = ['a', 'b'];
  });
  const run = gradedRun('vague', { [A]: null, [B]: 'wrong' }, VAGUE);
  const { stdout } = await cli(['calibrate', run, other, '--dataset', dir]);
  expect(stdout).toContain(`with no oracle\n  ${A}\n`);
  expect(stdout).toContain(`  ${B} (2 attempts)\n    b\n\n`);
  expect(stored(dir, A)).toMatchObject({ flags: ['guessable'], digest: '0' });
  expect([split(dir, 'hard'), split(dir, 'lite')]).toEqual([`${B}\n`, `${A}\n${B}\n`]);

  const list = await cli(['list', '--dataset', dir, '--sort', 'resolved']);
  expect(list.stdout).toMatch(/\.b\..* 0 of 2 .*\n.*\.a\..* 1 of 1 +Area \[guessable\]/);
  const show = await cli(['show', B, '--dataset', dir]);
  expect(show.stdout).toMatch(
    /fuzzy-1, no oracle +codex, large +0 of 1 +vague\n +full, no oracle +codex +0 of 1/,
  );
});

test.each([{ oracle: true }, { visible_tests: 'sample' }, { spec: 'fuzzy-2' }])(
  'with %j, it was not guessed',
  async (help) => {
    const result = await record(await twoTasks(), [gradedRun('run', { [A]: null }, { ...VAGUE, ...help })]);
    expect(result).toMatchObject({ guessable: [], tasks: [{ id: A, calibration: { resolved: 1 } }] });
  },
);

test('a run counts once, however it is named, copied or graded again, and another run counts too', async () => {
  const dir = await twoTasks();
  const made = (patch_sha256: string) =>
    edited(gradedRun('run', { [A]: 'wrong' }, VAGUE), ({ results }) =>
      Object.assign(results[0], { patch_sha256 }),
    );
  const [run, copy] = [made('1'), join(newFolder(), 'copy')];
  cpSync(run, copy, { recursive: true });
  await record(dir, [run, join(run, 'report.json'), copy]);
  edited(run, ({ results }) => Object.assign(results[0], { seconds: 9, status: 'timeout' }));
  expect((await record(dir, [run])).runs).toEqual([{ name: 'run', added: 0, known: 1, ignored: 0 }]);
  expect(await attempts(dir)).toEqual([1, 0]);
  for (const each of [run, copy]) edited(each, ({ settings }) => Object.assign(settings, { spec: 'full' }));
  await record(dir, [run, copy]);
  expect(await attempts(dir)).toEqual([1, 0]);
  await record(dir, [made('2')]);
  expect(await attempts(dir)).toEqual([2, 0]);
});

test('controls, errors, missing predictions and changed or absent tasks are not attempts', async () => {
  const dir = await twoTasks();
  const withResult = (name: string, fields: object) =>
    edited(gradedRun(name, { [A]: 'wrong' }, VAGUE), ({ results }) => Object.assign(results[0], fields));
  const { warnings, tasks } = await record(dir, [
    gradedRun('gold', { [A]: null }, { agent: 'gold', spec: 'fuzzy-1' }),
    gradedRun('empty', { [A]: 'wrong' }, { agent: 'empty' }),
    ...['error', 'missing'].map((status) => withResult(status, { status })),
    withResult('stale', { digest: '1' }),
    edited(withResult('late', {}), (report) => report.warnings.push(changedSinceRun(A))),
    withResult('other', { instance_id: idOf('gone') }),
  ]);
  expect(tasks).toEqual([]);
  expect(warnings.map((warning) => warning.split(' ')[0])).toEqual([
    'gold',
    'empty',
    'stale',
    'late',
    'other',
  ]);
  expect(existsSync(join(dir, 'calibration'))).toBe(false);
});

test('a user says what plain predictions had, and can correct it', async () => {
  const [dir, run] = [await twoTasks(), gradedRun('plain', { [A]: null })];
  expect((await record(dir, [run])).warnings).toEqual([expect.stringContaining('give --spec')]);
  await record(dir, [run], { spec: 'fuzzy-1', model: 'small' });
  expect(await record(dir, [run])).toMatchObject({
    ...{ warnings: [], guessable: [A] },
    tasks: [{ calibration: { attempts: 1, setups: [{ model: 'small' }] } }],
  });
  await record(dir, [run], { oracle: true });
  expect(stored(dir, A).flags).toEqual([]);
});

test.each([{ spec: 'full' }, {}] as const)('the same patch with %j is another attempt', async (stated) => {
  const dir = await twoTasks();
  await record(dir, [gradedRun('vague', { [A]: null })], { spec: 'fuzzy-1' });
  expect(await record(dir, [gradedRun('full', { [A]: null })], stated)).toMatchObject({
    ...{ guessable: [A], runs: [{ added: 1 }] },
    tasks: [
      {
        calibration: {
          setups: [
            { spec: 'fuzzy-1', runs: ['vague'] },
            { spec: 'full', runs: ['full'] },
          ],
        },
      },
    ],
  });
});

test('two runs that counted as one count apart once their models are named, also after a merge', async () => {
  const [one, two, out] = [await twoTasks(), await twoTasks(), newFolder()];
  const [small, large, third] = ['small', 'large', 'third'].map((name) => gradedRun(name, { [A]: 'wrong' }));
  await record(one, [small, large]);
  expect(await attempts(one)).toEqual([1, 0]);
  await record(one, [large], { model: 'large' });
  expect(await attempts(one)).toEqual([2, 0]);
  await record(two, [third], { model: 'third' });
  await mergeDatasets({ inputs: [one, two], out });
  expect(await attempts(out)).toEqual([3, 0]);
});

test('the flag does not make a stored result stale', async () => {
  const plan = { options: { out: newFolder() }, settings: {} } as GradingPlan;
  const { task } = madeUpTask(A);
  const attempt = { instance_id: A, n_attempt: 1, task, solution: { kind: 'gold' } } as PlannedAttempt;
  const [result] = (await openRun(gradedRun('run', { [A]: null }))).report.results;
  const results = new ResultStore(plan, {});
  await results.save(attempt, { result });
  expect(await results.find({ ...attempt, task: { ...task, flags: ['guessable'] } })).toMatchObject({
    result,
  });
});

test('one run that cannot be used records nothing', async () => {
  const [dir, run] = [await twoTasks(), gradedRun('run', { [A]: null }, VAGUE)];
  await expect(record(dir, [run, newFolder()])).rejects.toThrow('There is no report.json');
  await expect(record(dir, [run], { spec: 'full' })).rejects.toThrow('its spec is fuzzy-1');
  expect(await attempts(dir)).toEqual([0, 0]);
});

test('attempts outlive their task, and count wherever the digest is the same', async () => {
  const dir = await twoTasks();
  await record(dir, [gradedRun('run', { [A]: null }, VAGUE)]);
  await madeUpDataset([madeUpTask(A, { digest: '1', flags: ['guessable'] })], dir);
  expect([stored(dir, A).flags, await attempts(dir)]).toEqual([[], [0, 0]]);

  for (const name of ['tasks', 'repos', 'dataset.json']) rmSync(join(dir, name), { recursive: true });
  const later = idOf('a', 'shapes', 'bbbbbbbb');
  await madeUpDataset([madeUpTask(A), madeUpTask(later)], dir);
  expect([A, later].map((id) => stored(dir, id).flags)).toEqual([['guessable'], ['guessable']]);
});

test('a quarantine makes another task of it', async () => {
  const files = madeUpTask(A, { fail_to_pass: ['a', 'b'] });
  const digest = taskDigest(files);
  const dir = await madeUpDataset([{ ...files, task: { ...files.task, digest } }]);
  await record(dir, [
    edited(gradedRun('run', { [A]: 'wrong' }), ({ results }) => Object.assign(results[0], { digest })),
  ]);
  expect(await attempts(dir)).toEqual([1]);
  writeFileSync(join(dir, 'curation.yaml'), 'quarantine:\n  acme/shapes: [b]\n');
  expect(await attempts(dir)).toEqual([0]);
});

test('merge joins the attempts, and counts the shared ones once', async () => {
  const [one, two, out] = [await twoTasks(), await twoTasks(), newFolder()];
  const shared = gradedRun('shared', { [B]: 'wrong' }, VAGUE);
  await record(one, [shared, gradedRun('own', { [A]: null }, VAGUE)]);
  await record(two, [shared]);
  await mergeDatasets({ inputs: [one, two, one], out });
  expect([await attempts(out), stored(out, A).flags, split(out, 'hard')]).toEqual([
    [1, 1],
    ['guessable'],
    `${B}\n`,
  ]);
});

test("a person's own hard.txt is kept", async () => {
  const dir = await twoTasks();
  await record(dir, [gradedRun('gold', { [A]: null }, { agent: 'gold' })]);
  writeFileSync(join(dir, 'splits', 'hard.txt'), `${A}\n`);
  expect(await record(dir, [gradedRun('run', { [B]: 'wrong' })])).toMatchObject({ kept_hard: true });
  expect(split(dir, 'hard')).toBe(`${A}\n`);
});

test.each([
  ['{', 'delete it and run "featcarve calibrate" again'],
  ['{"format": 2}', 'Upgrade featcarve'],
])('the record %s is reported, and left as it is', async (text, message) => {
  const [dir, run] = [await twoTasks(), gradedRun('run', { [A]: null })];
  await record(dir, [run]);
  const path = join(dir, 'calibration', `${stored(dir, A).feature_key}.json`);
  writeFileSync(path, text);
  await expect(record(dir, [run])).rejects.toThrow(message);
  expect(readFileSync(path, 'utf8')).toBe(text);
});
