import { expect, test } from 'vitest';
import type { CandidateRecord } from '../../dataset/schema/repository.js';
import { refreshSplits } from '../../dataset/splits/splits.js';
import { type Extraction, store, storeEarly } from '../../dataset/write/store.js';
import { createDataset } from '../../dataset/write/writer.js';
import { readTree } from '../../tree/disk.js';
import { scratchFolder } from '../support/git-fixtures.js';
import { repo, repositoryFiles, taskFiles } from '../support/stored-task.js';

const idOf = (name: string) => `${repo.dir}.${name}`;

/** Its tasks all overlap. */
function extractionOf(names: string[], withdrawn: string[] = [], log = ''): Extraction {
  const files = repositoryFiles({ 'a.py': '' });
  const tasks = names.map((name) => taskFiles(idOf(name), { logs: { 'gold.log': log } }));
  for (const { task } of tasks)
    task.removed = [
      {
        file: 'a.py',
        name: 'f',
        kind: 'function',
        interface: true,
        stub: false,
        reason: '',
        lines: [[1, 2]],
      },
    ];
  const candidates = tasks.map(
    ({ task }) => ({ ...files.candidates[0], verdict: 'verified', task: task.id }) as CandidateRecord,
  );
  const summary = { key: 'key', ref: null, tasks: names.map(idOf) };
  return { ...files, repo, tasks, candidates, summary, withdrawn: withdrawn.map(idOf) };
}

test.for(['none', 'tasks'] as const)(
  'storing early leaves no mark on the finished dataset, pruning %s',
  async (prune) => {
    const [plain, eager] = [await createDataset(scratchFolder()), await createDataset(scratchFolder())];
    for (const dataset of [plain, eager])
      await store(dataset, extractionOf(['old'], [], 'earlier run'), 'none');

    const verified = ['b', 'dropped', 'old', 'a'];
    for (const name of verified) await storeEarly(eager, extractionOf([name], [], 'early'));
    expect((await eager.tasks()).map(({ id }) => id)).toEqual(verified.toSorted().map(idOf));
    expect([...(await readTree(eager.dir)).keys()]).not.toContainEqual(
      expect.stringContaining('extraction.json'),
    );

    await store(plain, extractionOf(['a', 'b']), prune);
    await store(eager, extractionOf(['a', 'b'], verified), prune);
    // As a batch does at its end.
    for (const { dir } of [plain, eager]) await refreshSplits(dir);
    expect(await readTree(eager.dir)).toEqual(await readTree(plain.dir));
  },
);
