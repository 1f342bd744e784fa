import { readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { tell } from '../../cli/terminal/print.js';
import { type Row, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredTask } from '../harness/stored.js';
import { type Desk, lastWords, sourceDesk, timePytest } from '../plain/pytest.js';
import { type Server, withServer } from '../serve/server.js';

const [FACTOR, ALLOWANCE] = [1.15, 0.2];

/** Each is run once before it is timed, and then the two take turns. */
async function timeBoth(task: StoredTask, desk: Desk, server: Server, repeats: number): Promise<Row> {
  const selection = join(desk.folder, 'selection.json');
  const tests = [...task.fail_to_pass, ...task.pass_to_pass];
  await writeFile(selection, JSON.stringify(tests));
  const model_patch = await readFile(join(task.folder, 'gold.patch'), 'utf8');

  const [plain, served]: [number[], number[]] = [[], []];
  for (let round = 0; round <= repeats; round++) {
    const run = await timePytest(desk, ['-q', '-p', 'bench_select', `--bench-select=${selection}`]);
    if (run.exitCode !== 0 || !run.output.includes(`${tests.length} passed`))
      throw new Error(`pytest did not pass the tests of ${task.id}: ${lastWords(run)}`);
    const result = await server.grade({ instance_id: task.id, model_patch });
    if (result.status !== 'resolved') throw new Error(`gold did not resolve ${task.id}: ${result.reason}`);
    plain.push(run.seconds);
    served.push(result.seconds);
  }
  const [pytest, call] = [median(plain.slice(1)), median(served.slice(1))];
  const bound = FACTOR * pytest + ALLOWANCE;
  const seconds = [pytest, call, bound].map((value) => value.toFixed(2));
  return [task.repo.name, tests.length, ...seconds, call <= bound ? 'yes' : 'no'];
}

/** A warm call to `serve`, beside plain pytest on the same tests. */
export async function serveSpeed({ dataset, repos, repeats, scratch, signal }: Bench): Promise<Findings> {
  const rows: Row[] = [];
  await withServer(['--dataset', dataset], signal, async (server) => {
    for (const repository of await readRepositories(dataset, repos)) {
      const [task] = repository.tasks;
      if (!task) continue;
      tell(`timing ${repository.name}`);
      const folder = join(scratch, basename(repository.folder));
      const desk = await sourceDesk({ repository, minor: pythonMinor(repository), folder }, signal);
      rows.push(await timeBoth(task, desk, server, repeats));
    }
  });
  return {
    sound: true,
    markdown: [
      `Median seconds of ${repeats} runs, for the first task of each repository with its reference solution. pytest has its bytecode, and no sandbox. The bound is ${FACTOR} times pytest plus ${ALLOWANCE} s.`,
      table(['Repository', 'Tests', 'pytest', 'POST /grade', 'Bound', 'Within it'], rows),
    ],
  };
}
