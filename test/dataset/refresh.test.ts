import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findChanges } from '../../dataset/read/changes.js';
import { openDataset } from '../../dataset/read/dataset.js';
import { refreshSplits } from '../../dataset/splits/splits.js';
import { type CurateRequest, curate } from '../../dataset/write/curate.js';
import { mergeDatasets } from '../../dataset/write/merge.js';
import { store } from '../../dataset/write/store.js';
import { createDataset } from '../../dataset/write/writer.js';
import { chooseTasks } from '../../export/choose.js';
import { harbor } from '../../export/formats/harbor.js';
import { cli, newFolder } from '../support/cli.js';
import { idOf, madeUpTask } from '../support/many-tasks.js';
import { repositoryFiles } from '../support/stored-task.js';

/** By feature: its one line of code, and its one line of tests. */
type Features = Record<string, [code: string, tests: string]>;

const OLD: Features = { same: ['a', 'b'], code: ['c', 'd'], tests: ['e', 'f'], gone: ['g', 'h'] };
const NEW: Features = { same: ['a', 'b'], code: ['C', 'd'], tests: ['e', 'F'], fresh: ['i', 'j'] };

const at = (commit: number, feature: string) => idOf(feature, 'shapes', `${commit}`.repeat(8));
const adding = (path: string, line: string) =>
  Buffer.from(
    `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`,
  );

async function extract(dir: string, commit: number, features: Features, prune = false): Promise<void> {
  const source: Record<string, string> = { 'NEWS.md': `${commit}\n` };
  const tasks = Object.entries(features).map(([name, [code, tests]]) => {
    const [file, testFile] = [`${name}.py`, `test_${name}.py`];
    Object.assign(source, { [file]: `${code}\n`, [testFile]: `${tests}\n` });
    const kind = { kind: 'function', interface: true, stub: false, reason: '' } as const;
    const patches = { goldPatch: adding(file, code), testsPatch: adding(testFile, tests) };
    return madeUpTask(at(commit, name), { removed: [{ file, name, ...kind, lines: [[1, 1]] }] }, patches);
  });
  const dates = { day: '2024-01-01', time: `2024-01-01T0${commit}:00:00.000Z` };
  const extraction = { ...repositoryFiles(source), ...dates, summary: undefined };
  await store(
    await createDataset(dir),
    { ...extraction, repo: tasks[0].task.repo, tasks },
    prune ? 'commits' : 'none',
  );
  await refreshSplits(dir);
}

async function started(): Promise<string> {
  const dir = join(newFolder(), 'data');
  await extract(dir, 1, OLD);
  return dir;
}

const decide = async (dir: string, action: CurateRequest['action'], ...ids: string[]) =>
  curate(await openDataset(dir), { action, ids });
const full = async (dir: string) =>
  (await (await openDataset(dir)).tasks({ split: 'full' })).map(({ id }) => id);
async function accepted(dir: string): Promise<string[]> {
  const tasks = await (await openDataset(dir)).summaries({ split: 'full' });
  return tasks.filter(({ decision }) => decision?.decision === 'accept').map(({ id }) => id);
}

test('the splits hold each feature once, at its newest commit, in whatever order they are merged', async () => {
  const [old, fresh, out] = [await started(), newFolder(), newFolder()];
  await extract(fresh, 2, NEW);
  await mergeDatasets({ inputs: [fresh, old], out });
  expect(await full(out)).toEqual([at(1, 'gone'), ...Object.keys(NEW).map((name) => at(2, name))].sort());
  const [older] = await (await openDataset(out)).summaries({ ids: [at(1, 'code')] });
  expect(older.superseded_by).toBe(at(2, 'code'));
});

test('an export has a superseded task only by name', async () => {
  const dir = await started();
  await extract(dir, 2, { same: OLD.same });
  const [dataset, id] = [await openDataset(dir), at(1, 'same')];
  expect((await chooseTasks(dataset, harbor)).left_out).toEqual([
    { id, reason: 'a later commit has its feature' },
  ]);
  expect((await chooseTasks(dataset, harbor, { ids: [id] })).tasks).toMatchObject([{ id }]);
});

test.each([false, true])(
  'an acceptance carries over to the same code and tests (pruned: %s)',
  async (prune) => {
    const dir = await started();
    await decide(dir, 'accept', at(1, 'same'), at(1, 'code'), at(1, 'tests'));
    await extract(dir, 2, NEW, prune);
    expect(await accepted(dir)).toEqual([at(2, 'same')]);

    const out = newFolder();
    await mergeDatasets({ inputs: [dir], out });
    expect(await accepted(out)).toEqual([at(2, 'same')]);
    await decide(dir, 'reset', at(2, 'same'));
    expect(await accepted(dir)).toEqual([]);
  },
);

test('of two decisions on the same code, the later one carries over', async () => {
  const dir = await started();
  await decide(dir, 'reject', at(1, 'code'));
  await decide(dir, 'accept', at(1, 'same'));
  await extract(dir, 2, NEW);
  await decide(dir, 'accept', at(2, 'code'));
  await decide(dir, 'reject', at(2, 'same'));
  await extract(dir, 3, { same: NEW.same, code: NEW.code });
  expect(await accepted(dir)).toEqual([at(3, 'code')]);
  expect(await full(dir)).not.toContain(at(3, 'same'));
});

test('changes says what is new, changed and gone, by default between the last two commits', async () => {
  const dir = await started();
  const dataset = await openDataset(dir);
  await expect(findChanges(dataset, {})).rejects.toThrow('No repository is stored at two commits');
  await extract(dir, 2, NEW);
  await extract(dir, 3, NEW);
  expect(await findChanges(dataset, {})).toMatchObject({
    new: [],
    changed: [],
    gone: [],
    unchanged: { length: 4 },
  });
  await expect(findChanges(dataset, { commits: ['1', '4'] })).rejects.toThrow('acme/shapes 33333333');
  await expect(findChanges(dataset, { repo: 'acme/other' })).rejects.toThrow('It has acme/shapes');

  const { stdout } = await cli(['changes', '111', '222', '--dataset', dir]);
  expect(stdout.split('\n').map((line) => line.trim().replace(/ +/g, ' '))).toEqual([
    'acme/shapes, from 11111111 to 22222222: 1 new, 2 changed, 1 gone, 1 unchanged',
    `new ${at(2, 'fresh')} Area`,
    `changed ${at(2, 'code')} Area [code]`,
    `changed ${at(2, 'tests')} Area [tests]`,
    `gone ${at(1, 'gone')} Area`,
  ]);
});
