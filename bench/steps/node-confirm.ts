import { basename, join } from 'node:path';
import { tell } from '../../cli/terminal/print.js';
import { draw } from '../harness/draw.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readNodeRepositories } from '../harness/stored.js';
import { listFiles, unpackSource } from '../plain/files.js';
import { checkTask } from '../plain/node/check-task.js';
import { install } from '../plain/node/project.js';
import { runPlainly } from '../plain/node/runners.js';

/** Checks a draw of TypeScript and JavaScript tasks again, with none of the code that made them. */
export async function nodeConfirm(bench: Bench): Promise<Findings> {
  const all = (await readNodeRepositories(bench.dataset, [])).flatMap(({ tasks }) => tasks);
  const drawn = new Set(draw(all, bench).map(({ id }) => id));
  const [rows, wrong]: [Row[], Row[]] = [[], []];
  let [checked, confirmed] = [0, 0];
  for (const repository of await readNodeRepositories(bench.dataset, bench.repos)) {
    const tasks = repository.tasks.filter(({ id }) => drawn.has(id));
    if (tasks.length === 0) continue;
    const folder = join(bench.scratch, basename(repository.folder));
    const project = { repository, folder, signal: bench.signal };
    await unpackSource(repository, `${folder}-source`);
    await install(project);
    const source = { files: await listFiles(`${folder}-source`), run: await runPlainly(project) };
    if (source.run.results.length === 0) throw new Error(`${repository.name}: ${source.run.lastWords}`);

    let good = 0;
    for (const task of tasks) {
      const problems = await checkTask(task, project, source);
      tell(`node-confirm ${++checked}/${drawn.size} ${task.id}: ${problems.join('; ') || 'confirmed'}`);
      wrong.push(...problems.map((problem) => [task.id, problem]));
      good += Number(problems.length === 0);
    }
    confirmed += good;
    const failing = source.run.results.filter(({ status }) => status === 'failed').length;
    rows.push([repository.name, repository.environment.suite.runner, tasks.length, good, failing]);
  }
  return {
    sound: wrong.length === 0,
    markdown: [
      `${confirmed} of ${checked} tasks, drawn from ${all.length} with \`--seed ${bench.seed}\`, are confirmed by checkout, git apply and the project's own runner.`,
      table(['Repository', 'Runner', 'Tasks', 'Confirmed', 'Tests failing untouched'], rows),
      table(['Task', 'Problem'], wrong),
    ],
  };
}
