import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { beforeAll, expect, test } from 'vitest';
import type { Report } from '../../../../evaluation/run/report.js';
import { cli, cliJson, newFolder } from '../../../support/cli.js';
import { type Carved, carve } from '../../../support/extraction.js';
import { repositoryOf } from '../../../support/shop.js';
import { freePort, stock, TAKE } from './stock.js';

const SOLUTION = `
def take(item, amount):
    from stock.stores import redis

    sql(f"UPDATE shelves SET count = count - {amount} WHERE item = '{item}'")
    return int(redis("INCRBY", "taken:" + item, str(amount)))
`;

/** It solves the task only if it finds what set-up left, and then spoils the database. */
const AGENT = `set -e
test "$(cat data/version) $(python -c 'from stock import shelves; print(shelves.count("nut"))')" = '1 5'
printf %s ${quote(SOLUTION)} >>stock/shelves.py
psql -c 'DROP TABLE shelves' "$DATABASE_URL"`;

let carved: Carved;

beforeAll(async () => {
  carved = await carve(await repositoryOf(stock(await freePort(), await freePort()), 'stock'), TAKE);
});

test('an application whose CI has PostgreSQL and Redis gives a task, and loses no test', () => {
  const { task, leftOut } = carved;
  expect([task.fail_to_pass.length, task.pass_to_pass.length, leftOut]).toEqual([3, 2, []]);
});

/** Runs the agent, whose patch must hold its own work and no file of set-up. Gives the run's folder. */
async function infer(...flags: string[]) {
  const out = join(newFolder(), 'run');
  await cliJson(['infer', '--dataset', carved.dataset, '--out', out, '--agent-command', AGENT, ...flags]);
  const { model_patch } = JSON.parse(readFileSync(join(out, 'output.jsonl'), 'utf8'));
  expect(model_patch.match(/^diff .*/gm)).toEqual(['diff --git a/stock/shelves.py b/stock/shelves.py']);
  return out;
}

test('an agent has the servers, and its data does not reach the grading', async () => {
  const report = await cliJson<Report>(['eval', '-p', await infer(), '--dataset', carved.dataset]);
  expect(report).toMatchObject({ tasks: 1, resolved_rate: 1 });
});

test('an agent with the network gets what set-up made without it', async () => {
  await infer('--network', 'open');
});

test('exec has the servers', async () => {
  const [dataset, workspace] = [['--dataset', carved.dataset], join(newFolder(), 'workspace')];
  await cliJson(['checkout', carved.task.id, workspace, ...dataset]);
  const command = ['psql', '-tAc', 'SELECT sum(count) FROM shelves', 'stock'];
  const { stdout } = await cli([
    'exec',
    carved.task.id,
    '--workspace',
    workspace,
    ...dataset,
    '--',
    ...command,
  ]);
  expect(stdout).toBe('16');
});
