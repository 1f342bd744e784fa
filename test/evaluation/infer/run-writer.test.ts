import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../../base/size-limits.js';
import { openDataset } from '../../../dataset/read/dataset.js';
import { RunWriter } from '../../../evaluation/infer/run-writer.js';
import { readPredictions } from '../../../evaluation/predictions/read.js';
import { runSettingsSchema } from '../../../evaluation/run/settings.js';
import { newFolder } from '../../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../../support/many-tasks.js';

const id = idOf('a');
const attempt = (n_attempt: number) => ({ instance_id: id, n_attempt });

async function opener() {
  const [dir, dataset] = [newFolder(), await openDataset(await madeUpDataset([madeUpTask(id)]))];
  const request = { settings: runSettingsSchema.parse({}), tasks: await dataset.tasks() };
  return { dir, open: (attempts: number) => RunWriter.open(dir, dataset, { ...request, attempts }) };
}

test('a run records every attempt, and those that were not the agent’s fault until they are made', async () => {
  const { dir, open } = await opener();
  const record = () => JSON.parse(readFileSync(join(dir, 'run.json'), 'utf8'));
  const writer = await open(3);
  await writer.add({ ...attempt(1), model_patch: '' });
  await writer.fail(attempt(2), { blame: 'provider', reason: 'No credit.' });
  await writer.fail(attempt(3), { blame: 'agent', reason: 'It gave up.' });
  const resumed = await open(2);
  expect(record()).toMatchObject({
    attempts: { [id]: 3 },
    errors: [{ ...attempt(2), reason: 'No credit.' }],
  });
  await resumed.add({ ...attempt(2), model_patch: '' });
  expect(record().errors).toEqual([]);
});

test('a run never grows too large to be read', async () => {
  const { predictions } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { predictions }));
  Object.assign(LIMITS, { predictions: 2 ** 20 });
  const { dir, open } = await opener();
  const writer = await open(3);
  const model_patch = 'x'.repeat(600_000);
  await writer.add({ ...attempt(1), model_patch });
  await expect(writer.add({ ...attempt(2), model_patch })).rejects.toThrow('is larger than 1 MB');
  await writer.add({ ...attempt(3), model_patch: '' });
  expect(await readPredictions(join(dir, 'output.jsonl'), new Set([id]))).toMatchObject([
    attempt(1),
    attempt(3),
  ]);
});
