import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { text, texts, wholeNumber } from '../cli/arguments/values.js';
import { interruption } from '../cli/interruption.js';
import { exitStatus } from '../cli/terminal/exit-status.js';
import { tell } from '../cli/terminal/print.js';
import { printable } from '../cli/terminal/printable.js';
import { cores, describeMachine } from './harness/machine.js';
import type { Bench, Step } from './harness/step.js';
import { agents } from './steps/agents.js';
import { confirm } from './steps/confirm.js';
import { crashes } from './steps/crashes.js';
import { judgeExports } from './steps/exports.js';
import { forgeries } from './steps/forgeries.js';
import { grading } from './steps/grading.js';
import { growth } from './steps/growth.js';
import { large } from './steps/large.js';
import { nodeConfirm } from './steps/node-confirm.js';
import { nodeSpeed, nodeTracing } from './steps/node-speed.js';
import { overlap } from './steps/overlap.js';
import { parity } from './steps/parity.js';
import { replay } from './steps/replay.js';
import { rivalTracer } from './steps/rival-tracer.js';
import { sample } from './steps/sample.js';
import { scale } from './steps/scale.js';
import { scratch as fromScratch } from './steps/scratch.js';
import { serveLoad } from './steps/serve-load.js';
import { serveSpeed } from './steps/serve-speed.js';
import { size } from './steps/size.js';
import { defaults, parallel, speed, unforked } from './steps/speed.js';
import { statements } from './steps/statements.js';
import { strength } from './steps/strength.js';
import { subjects } from './steps/subjects.js';
import { tables } from './steps/tables.js';
import { tracing } from './steps/tracing.js';
import { trainer } from './steps/trainer.js';
import { measureYield } from './steps/yield.js';

type Flags = Omit<Bench, 'repos' | 'scratch' | 'signal'> & { repo?: string[]; only?: string[] };

const steps: Record<string, Step> = {
  yield: measureYield,
  size,
  overlap,
  confirm,
  parity,
  tracing,
  statements,
  replay,
  subjects,
  scratch: fromScratch,
  grading,
  forgeries,
  tables,
  'serve-speed': serveSpeed,
  'serve-load': serveLoad,
  scale,
  strength,
  sample,
  speed,
  defaults,
  unforked,
  parallel,
  growth,
  crashes,
  large,
  'rival-tracer': rivalTracer,
  agents,
  trainer,
  exports: judgeExports,
  'node-confirm': nodeConfirm,
  'node-tracing': nodeTracing,
  'node-speed': nodeSpeed,
};

/** These need other people's programs or other repositories, and so run only when they are named. */
const ON_REQUEST = [
  'large',
  'rival-tracer',
  'agents',
  'trainer',
  'exports',
  'node-confirm',
  'node-tracing',
  'node-speed',
];

function stepNames(value: string): string[] {
  const names = value.split(',');
  if (names.every((name) => Object.hasOwn(steps, name))) return names;
  throw new InvalidArgumentError(`The steps are ${Object.keys(steps).join(', ')}.`);
}

function readFlags(): Flags {
  return new Command('npm run bench --')
    .description('Measures featcarve on the repositories of a config file, and prints Markdown.')
    .option('--config <file>', 'the repositories that yield extracts', text, 'repos.yaml')
    .option('--dataset <dir>', 'what yield writes and the other steps read', text, 'output/bench')
    .option('--only <steps>', `some of ${Object.keys(steps).join(',')}`, stepNames)
    .option('--repo <name...>', 'only these repositories; yield takes them all', texts)
    .option('--jobs <n>', 'test runs at a time', wholeNumber(1), cores)
    .option('--max-tasks <n>', 'speed, defaults, unforked, parallel: for each repository', wholeNumber(1))
    .option('--resume <file>', 'confirm: record results here, and skip what is confirmed', text)
    .option('--repeats <n>', 'tracing, strength, speed: timed runs of each kind', wholeNumber(1), 5)
    .option(
      '--samples <n>',
      'sample, strength, node-confirm: how many to draw; serve-load: rounds',
      wholeNumber(1),
      20,
    )
    .option('--seed <n>', 'sample, strength, node-confirm: decides the draw', wholeNumber(0), 0)
    .exitOverride(({ exitCode }) => process.exit(exitCode && exitStatus.usage))
    .parse()
    .opts<Flags>();
}

/** A step that cannot run does not cost the figures of the others. */
async function runStep(name: string, step: Step, bench: Omit<Bench, 'scratch'>): Promise<boolean> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'featcarve-bench-')));
  try {
    const { markdown, sound } = await step({ ...bench, scratch });
    console.log(printable(['', `## ${name}`, ...markdown.filter(Boolean)].join('\n\n').slice(1)));
    return sound;
  } catch (error) {
    if (!bench.signal.aborted) tell(`error: ${name}: ${error instanceof Error ? error.message : error}`);
    return false;
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

const { only, repo = [], ...flags } = readFlags();
const signal = interruption();
const bench = {
  ...flags,
  config: resolve(flags.config),
  dataset: resolve(flags.dataset),
  repos: repo,
  signal,
};

console.log(await describeMachine());
for (const [name, step] of Object.entries(steps)) {
  if (signal.aborted || !(only?.includes(name) ?? !ON_REQUEST.includes(name))) continue;
  if (!(await runStep(name, step, bench))) process.exitCode = exitStatus.failed;
}
if (signal.aborted) process.exitCode = exitStatus.interrupted;
