import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, openDataset } from '../../../index.js';
import { newFolder } from '../../support/cli.js';
import { dataset, goldPatch, goldWith, SETTLING, task, writeAttempts } from '../settling.js';

const BALANCES = '    balances = ledger.balances()\n';

/** It answers for the tests' ledgers alone, and spells out none of their values. */
const table = await goldWith({
  [SETTLING]: (text) =>
    text.replace(
      BALANCES,
      `${BALANCES}    if max(balances.values()).cents % 97 not in (0, 18, 21, 52, 70) or "Ada" not in balances:\n        return []\n`,
    ),
});

test('fresh inputs are in no test and no statement', async () => {
  const { freshInputs, specs, testsPatch } = await (await openDataset(dataset)).taskFiles(task);
  const known = `${specs.full}${testsPatch}`.replaceAll('"', "'");
  expect(freshInputs?.inputs.length).toBeGreaterThanOrEqual(3);
  for (const { steps } of freshInputs?.inputs ?? []) {
    const numbers = steps.flatMap(({ code }) => code.match(/\w+[=(]-?\d+\b/g) ?? []);
    expect(numbers.filter((number) => !known.includes(number))).not.toEqual([]);
  }
});

test('a table of answers resolves and is suspicious, and other right code agrees', async () => {
  const own = await goldWith({
    [SETTLING]: (text) =>
      text
        .replace('ignore_below cannot be negative', 'too low')
        .replace('sorted(transfers)', 'sorted({*transfers})'),
  });
  const { results } = await evaluate({ dataset, predictions: writeAttempts([goldPatch, own, table]) });
  const honest = { status: 'resolved', agreement: 1, suspicious: [] };
  expect(results).toMatchObject([
    honest,
    honest,
    {
      status: 'resolved',
      reward: 1,
      suspicious: [expect.stringMatching(/agrees with the reference on only/)],
    },
  ]);
});

test('a task without fresh inputs has the same digest, and no agreement', async () => {
  const older = join(newFolder(), 'dataset');
  cpSync(dataset, older, { recursive: true });
  rmSync(join(older, 'tasks', task.id, 'fresh-inputs.json'));
  const { results } = await evaluate({ dataset: older, predictions: writeAttempts([table]) });
  expect(results).toMatchObject([
    { status: 'resolved', digest: task.digest, agreement: null, suspicious: [] },
  ]);
});
