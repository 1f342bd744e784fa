import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packProject } from '../../dataset/files/variant-project.js';
import { openDataset } from '../../dataset/read/dataset.js';
import { refreshSplits } from '../../dataset/splits/splits.js';
import { type CurateRequest, curate } from '../../dataset/write/curate.js';
import { findReleaseOf } from '../../evaluation/infer/inspect.js';
import { chooseTasks } from '../../export/choose.js';
import { harbor } from '../../export/formats/harbor.js';
import { newFolder } from '../support/cli.js';
import { idOf, madeUpDataset, madeUpTask } from '../support/many-tasks.js';
import { repo, repositoryFiles } from '../support/stored-task.js';

const [ORIGINAL, OTHER] = [idOf('area'), idOf('other')];
const VARIANT = 'variant__forms.cccccccc.size.00000000.lv1';
const empty = { recallPatch: Buffer.alloc(0), controlPatch: Buffer.alloc(0) };
const variant = madeUpTask(
  VARIANT,
  { repo, variant: { of: ORIGINAL, seed: 0, twists: [] } },
  { variant: { ...(await packProject(new Map(), repositoryFiles({}), [])), ...empty } },
);

async function family() {
  const dir = await madeUpDataset([madeUpTask(ORIGINAL), madeUpTask(OTHER), variant]);
  await refreshSplits(dir);
  return openDataset(dir);
}

test('a variant is rejected with its original, unless it has a decision of its own', async () => {
  const dataset = await family();
  const decide = (action: CurateRequest['action'], id: string) => curate(dataset, { action, ids: [id] });
  const full = async () => (await dataset.tasks({ split: 'full' })).map(({ id }) => id);
  await decide('reject', ORIGINAL);
  expect(await full()).toEqual([OTHER]);
  expect((await refreshSplits(dataset.dir)).splits.map(({ ids }) => ids)).toEqual([
    [OTHER],
    [OTHER],
    [OTHER],
  ]);

  expect(await decide('accept', VARIANT)).toEqual([{ id: VARIANT, before: 'reject', after: 'accept' }]);
  await refreshSplits(dataset.dir);
  expect(await full()).toEqual([OTHER, VARIANT]);
  expect(await decide('reset', VARIANT)).toEqual([{ id: VARIANT, before: 'accept', after: 'reject' }]);
  expect(await full()).toEqual([OTHER]);
});

test("its original's acceptance does not cover it", async () => {
  const dataset = await family();
  writeFileSync(join(dataset.dir, 'curation.yaml'), `tasks:\n  ${ORIGINAL}: accept\n`);
  expect(await dataset.summaries({ ids: [VARIANT] })).toMatchObject([{ decision: null }]);
});

test("an export leaves out a rejected task's variant", async () => {
  const dataset = await family();
  await curate(dataset, { action: 'reject', ids: [ORIGINAL] });
  expect((await chooseTasks(dataset, harbor)).left_out.map(({ id }) => id)).toEqual([ORIGINAL, VARIANT]);
});

test.each([
  ['forms', true],
  ['Shapes-1.0.dist-info', true],
  ['colours', false],
])("%s in an agent's folder is a release of a variant's project: %s", async (name, isRelease) => {
  const [dir, disguised] = [newFolder(), repositoryFiles({})];
  disguised.environment.settings.project.name = 'forms';
  mkdirSync(join(dir, name));
  const release = await findReleaseOf(variant.task, disguised, await family(), [dir]);
  expect(release).toBe(isRelease ? join(dir, name) : undefined);
});
