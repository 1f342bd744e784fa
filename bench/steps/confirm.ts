import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { tell } from '../../cli/terminal/print.js';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository, type StoredTask } from '../harness/stored.js';
import { checkTask, failures, runUntouched } from '../plain/check-task.js';
import type { Desk } from '../plain/pytest.js';
import { buildVenv } from '../plain/venv.js';

const resultSchema = z.object({
  id: z.string(),
  /** A hash of all that is checked: the patches and the test lists. */
  digest: z.string(),
  python: z.string(),
  /** How many tests fail on the untouched source, and so are excused on the workspace. */
  excused: z.int(),
  problems: z.array(z.string()),
});

type Result = z.infer<typeof resultSchema>;

function digestOf({ folder, fail_to_pass, pass_to_pass }: StoredTask): string {
  const hash = createHash('sha256').update(JSON.stringify([fail_to_pass, pass_to_pass]));
  for (const patch of ['gold.patch', 'tests.patch']) hash.update(readFileSync(join(folder, patch)));
  return hash.digest('hex');
}

async function readConfirmed(file: string | undefined): Promise<Result[]> {
  if (file === undefined || !existsSync(file)) return [];
  const lines = (await readFile(file, 'utf8')).split('\n').filter(Boolean);
  return lines.map((line) => resultSchema.parse(JSON.parse(line))).filter(({ problems }) => !problems.length);
}

async function checkTasks(
  repository: StoredRepository,
  tasks: StoredTask[],
  bench: Bench,
): Promise<Result[]> {
  if (tasks.length === 0) return [];
  const { signal } = bench;
  const folder = join(bench.scratch, basename(repository.folder));
  const venv = await buildVenv(
    { repository, minor: pythonMinor(repository), folder: join(folder, 'venv') },
    signal,
  );
  const desk = (number: number): Desk => ({ repository, venv, folder: join(folder, String(number)), signal });
  const untouched = await runUntouched(desk(0));
  const setting = { python: venv.version, excused: failures(untouched.run).length };

  const results: Result[] = [];
  const waiting = tasks.values();
  const workAt = async (own: Desk): Promise<void> => {
    for (const task of waiting) {
      const problems = await checkTask(task, own, untouched);
      const result = { id: task.id, digest: digestOf(task), ...setting, problems };
      results.push(result);
      if (bench.resume) await appendFile(bench.resume, `${JSON.stringify(result)}\n`);
      tell(`confirm ${results.length}/${tasks.length} ${task.id}: ${problems.join('; ') || 'confirmed'}`);
    }
  };
  await Promise.all(Array.from({ length: bench.jobs }, (_, number) => workAt(desk(number))));
  return results.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Checks every task again, with none of the code that made it. */
export async function confirm(bench: Bench): Promise<Findings> {
  const confirmed = await readConfirmed(bench.resume);
  const earlier = (task: StoredTask): Result | undefined =>
    confirmed.find(({ id, digest }) => id === task.id && digest === digestOf(task));

  const all: Result[] = [];
  const rows = [];
  for (const repository of await readRepositories(bench.dataset, bench.repos)) {
    const resumed = repository.tasks.flatMap((task) => earlier(task) ?? []);
    const open = repository.tasks.filter((task) => !earlier(task));
    const results = [...(await checkTasks(repository, open, bench)), ...resumed];
    const good = results.filter(({ problems }) => problems.length === 0).length;
    const { python = '', excused = 0 } = results[0] ?? {};
    rows.push([repository.name, python, results.length, good, resumed.length, excused]);
    all.push(...results);
  }

  const wrong = all.filter(({ problems }) => problems.length > 0);
  return {
    sound: wrong.length === 0,
    markdown: [
      `${all.length - wrong.length} of ${all.length} tasks are confirmed by checkout, git apply and plain pytest.`,
      table(
        ['Repository', 'Python', 'Tasks', 'Confirmed', 'Of those, earlier', 'Tests failing untouched'],
        rows,
      ),
      table(
        ['Task', 'Problem'],
        wrong.flatMap(({ id, problems }) => problems.map((problem) => [id, problem])),
      ),
    ],
  };
}
