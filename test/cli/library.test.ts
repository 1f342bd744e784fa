import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import {
  drawSplits,
  evaluate,
  exportTasks,
  infer,
  mergeDatasets,
  openDataset,
  type Progress,
  taskSchema,
  UsageError,
} from '../../index.js';
import { writeTree } from '../../tree/disk.js';
import { cliVariables, newFolder } from '../support/cli.js';
import { extractInProcess } from '../support/extraction.js';
import { setVariable, treeOf } from '../support/git-fixtures.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';

beforeEach(() => {
  for (const [name, value] of Object.entries(cliVariables())) setVariable(name, value);
});

test('extract takes a folder outside git and reports its stages, and the other functions take its result', async () => {
  const [folder, out] = [join(newFolder(), 'shop'), newFolder()];
  await writeTree(folder, treeOf(shop));
  const progress: Progress[] = [];
  const onProgress = (event: Progress) => void progress.push(event);
  // Forced, since a run that is remembered has no tests to count.
  const result = await extractInProcess({ repos: [folder], out, feature: DISCOUNT, force: true, onProgress });

  expect(progress).toContainEqual({ type: 'stage', repo: 'local/shop', stage: 'trace' });
  for (const count of [
    { stage: 'trace', run: 1, done: 4, total: 4 },
    { stage: 'verify', done: 0, total: 1, tests: 1 + DISCOUNT_TESTS.length },
  ])
    expect(progress).toContainEqual({ type: 'count', repo: 'local/shop', ...count });
  const dataset = await openDataset(result.dataset);
  const [task] = await dataset.tasks({ level: 1 });
  expect(result.repositories).toMatchObject([{ status: 'done', tasks: expect.arrayContaining([task]) }]);
  expect(taskSchema.parse(task).fail_to_pass).toEqual(DISCOUNT_TESTS);
  const { goldPatch } = await dataset.taskFiles(taskSchema.parse(task));
  expect(`${goldPatch}`).toContain('+def discounted(price, percent):');

  const [merged, run] = [newFolder(), newFolder()];
  expect(await mergeDatasets({ inputs: [out], out: merged })).toMatchObject({ repositories: 1 });
  await drawSplits({ dataset: merged, lite: 1 });
  const chosen = { dataset: merged, split: 'lite' };
  const exported = await exportTasks({ ...chosen, format: 'parquet', out: newFolder() });
  const { attempts } = await infer({ ...chosen, agentCommand: 'echo >notes.txt', out: run });
  const { results } = await evaluate({ predictions: run });
  expect([exported.tasks, attempts, results]).toMatchObject([
    [{ id: task.id }],
    [{ instance_id: task.id }],
    [{ instance_id: task.id, status: 'unresolved' }],
  ]);
});

test('bad options and a missing dataset are usage errors', async () => {
  await expect(extractInProcess({ repos: [] })).rejects.toThrow(UsageError);
  await expect(extractInProcess({ repos: ['.'], minTests: 0 })).rejects.toThrow(
    'The option minTests is wrong',
  );
  await expect(openDataset(newFolder())).rejects.toThrow(UsageError);
});

test("an abort rejects with the signal's reason", async () => {
  const controller = new AbortController();
  const extraction = extractInProcess({
    repos: [await repositoryOf(shop)],
    out: newFolder(),
    signal: controller.signal,
    onProgress(event) {
      if (event.type === 'stage' && event.stage === 'environment') controller.abort(new Error('enough'));
    },
  });
  await expect(extraction).rejects.toThrow('enough');
});
