import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { sum, unique } from '../../base/collections.js';
import { runTool } from '../exports/judges.js';
import { featcarve } from '../harness/featcarve.js';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository } from '../harness/stored.js';
import { lastWords, sourceDesk, timeCommand, timePytest, workspaceOf } from '../plain/pytest.js';

/** Their tracer is stopped at this multiple of our time, or the step would take an hour. */
const PATIENCE = 25;

const LOCATE = 'import importlib.util as u; print(u.find_spec("featurebench").submodule_search_locations[0])';
const SCRIPT = 'resources/scripts/dynamic_script/dynamic_script.py';

const traceSchema = z.object({ tests: z.record(z.string(), z.unknown()), seconds: z.number() });

interface Race {
  name: string;
  ours: number;
  theirs: number;
  files: number;
  /** The test files that they finished. */
  finished: number;
}

async function race(repository: StoredRepository, script: string, { scratch, signal }: Bench): Promise<Race> {
  const { name, url, ref } = repository;
  const folder = join(scratch, basename(repository.folder));
  const desk = await sourceDesk({ repository, minor: pythonMinor(repository), folder }, signal);
  await timePytest(desk, ['--collect-only', '-q']);
  const flags = ['--repo', url, ...(ref ? ['--ref', ref] : []), '--runtime', 'local'];
  const { tests, seconds: ours } = traceSchema.parse(await featcarve(['trace', ...flags], signal));

  const files = unique(Object.keys(tests).map((test) => test.split('::', 1)[0] ?? ''));
  const [workspace, output] = [workspaceOf(desk), join(folder, 'trace.json')];
  let [theirs, finished] = [0, 0];
  for (const file of files) {
    await rm(output, { force: true });
    const command = [desk.venv.python, script, join(workspace, file), workspace, '-o', output];
    const run = await timeCommand(desk, command, Math.max(1, Math.round(1000 * (PATIENCE * ours - theirs))));
    theirs += run.seconds;
    if (run.timedOut) break;
    if (!existsSync(output)) throw new Error(`Their tracer gave nothing for ${file}: ${lastWords(run)}`);
    finished++;
  }
  return { name, ours, theirs, files: files.length, finished };
}

/** FeatureBench's tracer, run once for each test file. Its own pipeline runs it twice. */
export async function rivalTracer(bench: Bench): Promise<Findings> {
  const script = join((await runTool(bench.scratch, bench.signal, ['python', '-c', LOCATE])).trim(), SCRIPT);
  const races: Race[] = [];
  for (const repository of await readRepositories(bench.dataset, bench.repos))
    races.push(await race(repository, script, bench));
  const total = (key: Exclude<keyof Race, 'name'>): number => sum(races.map((each) => each[key]));
  const all = {
    name: 'All',
    ours: total('ours'),
    theirs: total('theirs'),
    files: total('files'),
    finished: total('finished'),
  };
  return {
    sound: true,
    markdown: [
      table(
        ['Repository', 'featcarve (s)', 'FeatureBench (s)', 'Test files that it finished', 'Ratio'],
        [...races, all].map(({ name, ours, theirs, files, finished }) => [
          ...[name, ours.toFixed(1), theirs.toFixed(0), `${finished} of ${files}`],
          `${finished < files ? 'over ' : ''}${(theirs / ours).toFixed(1)}`,
        ]),
      ),
    ],
  };
}
