// Patches that do not apply are graded without a test run, which keeps these quick.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Report } from '../../index.js';
import { cli, newFolder } from '../support/cli.js';
import { barsDataset, idOf, PLAIN } from './bars.js';

const features = ['a', 'b', 'c', 'd'].map((name) => ({ ...PLAIN, name }));
const [a, b, c, d] = features.map(idOf);
const { dir: dataset } = await barsDataset(features);

function write(path: string, ...values: object[]): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, values.map((value) => `${JSON.stringify(value)}\n`).join(''));
  return path;
}
const refused = (instance_id: string) => ({ instance_id, model_patch: '', refused: 'It is too large.' });
const reportIn = (folder: string): Report => JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
const statuses = ({ results }: Report) => results.map(({ status }) => status);

test('every attempt of a run counts, its dataset is found, and grading one task again keeps the others', async () => {
  const run = newFolder();
  const errors = [{ instance_id: c, n_attempt: 1, reason: 'The credit ran out.' }];
  const attempts = { [a]: 2, [b]: 1, [c]: 1, [d]: 1 };
  write(join(run, 'run.json'), { format: 1, settings: {}, dataset, attempts, errors });
  expect((await cli(['eval', '-p', run])).exitCode).toBe(1);
  expect(statuses(reportIn(run))).toEqual(['missing', 'missing', 'missing', 'error', 'missing']);

  write(join(run, 'output.jsonl'), refused(a), refused(b));
  const { stdout } = await cli(['eval', '-p', run, '--task-id', a, '--json']);
  expect(statuses(JSON.parse(stdout))).toEqual(['not-applied', 'missing']);
  expect(reportIn(run)).toMatchObject({
    dataset,
    tasks: 3,
    resolved_rate: 0,
    results: [
      { reason: 'It is too large.', reward: 0 },
      {},
      {},
      { reason: expect.stringContaining('credit'), reward: null },
      {},
    ],
  });

  const other = await cli(['eval', '-p', 'empty', '--dataset', dataset, '--out', run]);
  expect(other).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('holds a run') });
});

test('two files of one name do not share a folder unasked', async () => {
  const cwd = newFolder();
  const [first, second] = [a, b].map((id) => write(join(cwd, id, 'preds.jsonl'), refused(id)));
  const grade = (...flags: string[]) => cli(['eval', '--dataset', dataset, '-p', ...flags], { cwd });
  const graded = () => reportIn(join(cwd, 'runs/preds')).results.map(({ instance_id }) => instance_id);
  await grade(first);
  expect((await grade(first)).exitCode).toBe(0);
  expect(await grade(second)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${a}/preds.jsonl`),
  });
  expect(graded()).toEqual([a]);
  await grade(second, '--force');
  expect(graded()).toEqual([b]);
});
