import { basename, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { sum } from '../../base/collections.js';
import { packagePath } from '../../base/locations.js';
import { tell } from '../../cli/terminal/print.js';
import { meter, readCost } from '../harness/cost.js';
import { extractMetered } from '../harness/featcarve.js';
import { table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { type NodeRepository, readNodeRepositories } from '../harness/stored.js';
import { install } from '../plain/node/project.js';
import { runPlainly } from '../plain/node/runners.js';

/** Processor seconds. The first run of each kind fills the runner's cache, and is not counted. */
interface Costs {
  name: string;
  request: object;
  plain: number;
}

async function plainCost(repository: NodeRepository, { scratch, repeats, signal }: Bench): Promise<number> {
  const project = { repository, folder: join(scratch, basename(repository.folder)), signal };
  const file = join(scratch, 'plain.json');
  await install(project);
  const times: number[] = [];
  while (times.length <= repeats) {
    const { results, lastWords } = await runPlainly(project, [], meter(file));
    if (results.length === 0) throw new Error(`${repository.name}: ${lastWords}`);
    times.push((await readCost(file)).cpu);
  }
  return median(times.slice(1));
}

async function tracedCost(request: object, { scratch, repeats, signal }: Bench): Promise<number> {
  const file = join(scratch, 'traced.json');
  const script = packagePath('dist', 'bench', 'harness', 'traced-runs.js');
  const [program = '', ...args] = [...meter(file), process.execPath, script, JSON.stringify(request)];
  const { stdout } = await execa(program, [...args, String(repeats + 1)], { cancelSignal: signal });
  const { timeline, cpu } = await readCost(file);
  const spent = z
    .array(z.number())
    .parse(JSON.parse(stdout))
    .map((moment) => timeline.find(([at]) => at >= moment)?.[1] ?? cpu);
  return median(spent.slice(2).map((total, place) => total - (spent[place + 1] ?? 0)));
}

async function* plainCosts(bench: Bench): AsyncGenerator<Costs> {
  for (const repository of await readNodeRepositories(bench.dataset, bench.repos)) {
    const { name, url, ref, environment } = repository;
    yield {
      name,
      request: { repo: url, ref, ...environment.overrides },
      plain: await plainCost(repository, bench),
    };
  }
}

/** What tracing costs in TypeScript and JavaScript, in plain runs of the suite. */
export async function nodeTracing(bench: Bench): Promise<Findings> {
  const all: (Costs & { traced: number })[] = [];
  for await (const costs of plainCosts(bench)) {
    const traced = await tracedCost(costs.request, bench);
    tell(`node-tracing ${costs.name}: ${costs.plain.toFixed(1)} s plain, ${traced.toFixed(1)} s traced`);
    all.push({ ...costs, traced });
  }
  return {
    sound: true,
    markdown: [
      `Tracing costs **${median(all.map(({ traced, plain }) => traced / plain)).toFixed(2)}** plain runs (median).`,
      table(
        ['Repository', 'A plain run (CPU s)', 'Tracing, in plain runs'],
        all.map(({ name, plain, traced }) => [name, plain.toFixed(1), (traced / plain).toFixed(2)]),
      ),
    ],
  };
}

/** What a task costs there, by extracting each repository anew. */
export async function nodeSpeed(bench: Bench): Promise<Findings> {
  const all: (Costs & { tasks: number; extraction: number })[] = [];
  for await (const costs of plainCosts(bench)) {
    const flags = ['--out', join(bench.scratch, 'dataset'), '--force'];
    const { done, cost } = await extractMetered([costs.request], flags, bench);
    all.push({ ...costs, tasks: sum(done.map(({ tasks }) => tasks.length)), extraction: cost.cpu });
  }
  const task =
    sum(all.map(({ extraction }) => extraction)) / sum(all.map(({ tasks, plain }) => tasks * plain));
  return {
    sound: true,
    markdown: [
      `A task costs **${task.toFixed(2)}** plain runs (all tasks together).`,
      table(
        ['Repository', 'A plain run (CPU s)', 'Tasks', 'Plain runs a task'],
        all.map(({ name, plain, tasks, extraction }) => [
          name,
          plain.toFixed(1),
          tasks,
          (extraction / tasks / plain).toFixed(2),
        ]),
      ),
    ],
  };
}
