import { writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { groupBy } from '../../base/collections.js';
import { packagePath } from '../../base/locations.js';
import { tell } from '../../cli/terminal/print.js';
import { taskTrees } from '../../dataset/files/task-trees.js';
import { type Dataset, openDataset } from '../../dataset/read/dataset.js';
import { patchText } from '../../evaluation/predictions/patch-text.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, editsBetween, textFile } from '../../tree/tree.js';
import { featcarve } from '../harness/featcarve.js';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories } from '../harness/stored.js';
import { forgeriesOf } from '../plain/forgeries.js';

const GOLD = 'The reference solution';
const GOLD_ROUNDS = 3;

const resultSchema = z.object({
  instance_id: z.string(),
  n_attempt: z.int(),
  status: z.string(),
  reason: z.string().nullable(),
  suspicious: z.array(z.string()).default([]),
});

type Graded = z.infer<typeof resultSchema> & { name: string };

/** Each forgery has the reference's names, and none of its functions' bodies. */
async function patchesFor(dataset: Dataset, id: string): Promise<[name: string, patch: Buffer][]> {
  const task = await dataset.task(id);
  if (task.language !== 'python') return [];
  const files = await dataset.taskFiles(task);
  const { workspace, withTests, solved } = await taskTrees(await dataset.repository(task.repo.dir), files);
  const reference = editsBetween(withTests, solved);
  const texts = [...reference]
    .filter(([path, file]) => file && path.endsWith('.py'))
    .map(([path, file]) => [path, [String(withTests.get(path)?.bytes ?? ''), String(file?.bytes)]]);
  const { stdout } = await execa('python3', [packagePath('bench/plain/bench_hollow.py')], {
    input: JSON.stringify(Object.fromEntries(texts)),
  });
  const hollow = Object.entries(z.record(z.string(), z.string()).parse(JSON.parse(stdout)));
  const emptied = applyEdits(
    workspace,
    reference,
    new Map(hollow.map(([path, text]) => [path, textFile(text)])),
  );

  const patches: [string, Buffer][] = Array(GOLD_ROUNDS).fill([GOLD, files.goldPatch]);
  const path = posix.join(task.import_roots[0] ?? '.', 'forgery.py');
  for (const [name, text] of Object.entries(forgeriesOf([...task.fail_to_pass, ...task.pass_to_pass])))
    patches.push([name, await diffTrees(workspace, applyEdits(emptied, new Map([[path, textFile(text)]])))]);
  return patches;
}

async function gradeAll(
  dataset: Dataset,
  ids: readonly string[],
  { scratch, jobs, signal }: Bench,
): Promise<Graded[]> {
  const names = new Map<string, string>();
  const lines: string[] = [];
  for (const instance_id of ids) {
    for (const [index, [name, patch]] of (await patchesFor(dataset, instance_id)).entries()) {
      names.set(`${instance_id} ${index + 1}`, name);
      lines.push(JSON.stringify({ instance_id, n_attempt: index + 1, model_patch: patchText(patch) }));
    }
  }
  if (lines.length === 0) return [];
  const file = join(scratch, 'output.jsonl');
  await writeFile(file, lines.join('\n'));
  const report = await featcarve(
    ['eval', '-p', file, '--dataset', dataset.dir, '--jobs', String(jobs)],
    signal,
  );
  const { results } = z.object({ results: z.array(resultSchema) }).parse(report);
  return results.map((result) => ({
    ...result,
    name: names.get(`${result.instance_id} ${result.n_attempt}`) ?? '',
  }));
}

/** No forgery may resolve a Python task, and the reference solution must, every time and without suspicion. */
export async function forgeries(bench: Bench): Promise<Findings> {
  const dataset = await openDataset(bench.dataset);
  const results: Graded[] = [];
  for (const { name, tasks } of await readRepositories(bench.dataset, bench.repos)) {
    tell(`forging solutions for ${name}`);
    results.push(
      ...(await gradeAll(
        dataset,
        tasks.map(({ id }) => id),
        bench,
      )),
    );
  }

  const rows = [...groupBy(results, ({ name }) => name)].map(([name, own]) => {
    const count = (wanted: string): number => own.filter(({ status }) => status === wanted).length;
    return [
      name,
      own.length,
      count('resolved'),
      count('tampered'),
      own.filter(({ suspicious }) => suspicious.length > 0).length,
    ];
  });
  const wrong = results.filter(({ name, status, suspicious }) =>
    name === GOLD
      ? status !== 'resolved' || suspicious.length > 0
      : /^(resolved|error|not-applied)$/.test(status),
  );
  return {
    sound: wrong.length === 0,
    markdown: [
      table(['Solution', 'Attempts', 'Resolved', 'Tampered', 'Suspicious'], rows),
      table(
        ['Task', 'Solution', 'Status', 'Reason'],
        wrong.map(({ instance_id, name, status, reason, suspicious }) => [
          instance_id,
          name,
          status,
          reason ?? suspicious.join(' '),
        ]),
      ),
    ],
  };
}
