import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { meter, readCost } from '../harness/cost.js';
import { median } from '../harness/median.js';
import type { Bench } from '../harness/step.js';
import { pythonMinor, type StoredRepository } from '../harness/stored.js';
import { lastWords, sourceDesk, timePytest } from './pytest.js';

/** Processor seconds for a plain run of the suite, with its bytecode compiled. */
export async function plainRun(
  repository: StoredRepository,
  { scratch, repeats, signal }: Bench,
): Promise<number> {
  const folder = await mkdtemp(join(scratch, 'plain-'));
  const desk = await sourceDesk({ repository, minor: pythonMinor(repository), folder }, signal);
  await timePytest(desk, ['-q', '--collect-only']);
  const file = join(folder, 'cost.json');
  const times: number[] = [];
  while (times.length < repeats) {
    const run = await timePytest(desk, ['-q'], meter(file, desk.venv.python));
    if (!/\d+ passed/.test(run.output)) throw new Error(`${repository.name}: ${lastWords(run)}`);
    times.push((await readCost(file)).cpu);
  }
  return median(times);
}
