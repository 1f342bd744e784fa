import { constants } from 'node:os';
import { posix } from 'node:path';
import { FeatcarveError } from '../../../base/errors.js';
import type { CommandResult, Environment, Sandbox } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree } from '../../../tree/tree.js';
import type { RunRequest, RunTests, TestResult, TestRun, TestRunner } from '../../seam/test-run.js';
import { probeCommand, probeFiles } from '../sandbox/probe.js';
import { scrubber, WORKSPACE_FOLDER, workspaceFiles, workspaceVariables } from '../sandbox/workspace.js';
import type { PythonEnvironment, PythonSettings } from '../settings/schema.js';
import { noCalls, readCalls } from './calls.js';
import { CountReader } from './counts.js';
import { hung, limitsAfter } from './hangs.js';
import { jobFiles, type ProcessRequest } from './invocation.js';
import { readLines } from './lines.js';
import { type Outcomes, problemFromOutput, readOutcomes } from './outcomes.js';
import { countUnloaded } from './unloaded.js';

/** Each test that hangs or crashes costs a new process. Past this many, the run is given up. */
const MAX_RESTARTS = 12;
/** The first run finds such tests for all later ones, and giving it up loses the repository. */
const MAX_TRACED_RESTARTS = 100;

const KILLED = 128 + constants.signals.SIGKILL;

/** A sandbox with a project in it. */
interface Bench {
  sandbox: Sandbox;
  bytecodeCache: string;
  settings: PythonSettings;
  tree: Tree;
  /** The workspace's folder under the sandbox's root. */
  folder: string;
  /** Files that the next process still needs. They go with its job, to save a round trip. */
  unsent: Tree;
  processes: number;
}

/** Where a sandbox of its own finds bytecode, and leaves it. */
const OWN_BYTECODE = 'bytecode';

/** `bytecode` asks for sandboxes that share nothing, and is all the bytecode that they start with. */
export function pytestRunner(
  environment: Environment,
  record: PythonEnvironment,
  bytecode?: Tree,
): TestRunner {
  const repeatedly = <T>(tree: Tree, work: (run: RunTests) => Promise<T>): Promise<T> =>
    withBench({ environment, record, bytecode }, tree, (bench) =>
      work(async (request) => {
        if (bench.processes > 0) await moveWorkspace(bench);
        const run = await runToTheEnd(bench, request);
        return request.trace ? withLostTests(run, bench) : run;
      }),
    );
  return { repeatedly, run: (tree, request) => repeatedly(tree, (run) => run(request)) };
}

/** Loads the tests and runs none. Each file that it gives is named after the SHA-256 of its source. */
export function compileTests(
  environment: Environment,
  record: PythonEnvironment,
  tree: Tree,
  { limits, skip }: RunRequest,
): Promise<Tree> {
  return withBench({ environment, record, bytecode: new Map() }, tree, async (bench) => {
    await runToTheEnd(bench, { limits, skip, only: [], onlyListed: true, collectAll: true });
    return bench.sandbox.read(OWN_BYTECODE);
  });
}

async function withBench<T>(
  {
    environment,
    record,
    bytecode,
  }: { environment: Environment; record: PythonEnvironment; bytecode: Tree | undefined },
  tree: Tree,
  work: (bench: Bench) => Promise<T>,
): Promise<T> {
  const unsent = applyEdits(
    nestTree(WORKSPACE_FOLDER, await workspaceFiles(record, tree)),
    nestTree(OWN_BYTECODE, bytecode ?? new Map()),
    await probeFiles(),
  );
  return environment.withSandbox({ shared: !bytecode }, (sandbox) =>
    work({
      sandbox,
      bytecodeCache: `${sandbox.root}/${bytecode ? OWN_BYTECODE : 'cache'}`,
      settings: record.settings,
      tree,
      folder: WORKSPACE_FOLDER,
      unsent,
      processes: 0,
    }),
  );
}

async function moveWorkspace(bench: Bench): Promise<void> {
  const folder = `${WORKSPACE_FOLDER}-${bench.processes}`;
  const moved = await bench.sandbox.run({ argv: ['mv', bench.folder, folder], cwd: '.' });
  if (moved.status !== 'exited' || moved.exitCode !== 0) {
    throw new FeatcarveError(`The tests damaged their own workspace: ${moved.output.trim()}`);
  }
  bench.folder = folder;
}

/** Starts pytest again after each test or file that hangs or kills it, with the tests that are left. */
async function runToTheEnd(bench: Bench, request: RunRequest): Promise<TestRun> {
  const run: TestRun = {
    status: 'timed-out',
    collected: [],
    results: new Map(),
    uncollected: new Map(),
    calls: noCalls(),
    coverage: new Map(),
    log: '',
    seconds: 0,
  };
  const skip = [...(request.skip ?? [])];

  const maxRestarts = request.trace ? MAX_TRACED_RESTARTS : MAX_RESTARTS;
  for (let restarts = 0; restarts <= maxRestarts; restarts++) {
    const limits = limitsAfter(run, request.limits);
    if (!limits) break;
    const { exit, outcomes, output, log } = await runOnce(bench, {
      ...request,
      limits,
      skip,
      earlier: run.results,
    });
    run.log += log;
    run.seconds += exit.seconds;
    if (run.collected.length === 0) run.collected = outcomes.collected ?? [];
    for (const [id, result] of outcomes.results) run.results.set(id, result);
    for (const [id, result] of outcomes.uncollected) run.uncollected.set(id, result);
    readCalls(output, run.calls);
    readLines(output, run.coverage);

    if (exit.status === 'timed-out') return run;
    if (exit.exitCode === KILLED) run.wasKilled = true;
    if (outcomes.unfinished === undefined) {
      return outcomes.collected
        ? { ...run, status: 'finished' }
        : { ...run, status: 'crashed', problem: problemFromOutput(log) };
    }
    const stacks = output.get('hang')?.bytes.toString();
    const result = stacks ? hung(stacks) : crashed(exit.exitCode);
    (outcomes.collected ? run.results : run.uncollected).set(outcomes.unfinished, result);
    const hasFailedEnough = request.stopAfterFailures && countFailures(run) >= request.stopAfterFailures;
    if (hasFailedEnough || (request.stopAtHang && stacks && outcomes.collected))
      return { ...run, status: 'finished' };
    for (const id of [outcomes.unfinished, ...outcomes.results.keys()]) skip.push(id);
  }
  return run;
}

interface Attempt {
  exit: CommandResult;
  outcomes: Outcomes;
  output: Tree;
  log: string;
}

async function runOnce(bench: Bench, request: ProcessRequest): Promise<Attempt> {
  const { sandbox, settings, bytecodeCache } = bench;
  const { root } = sandbox;
  const outputFolder = `output-${bench.processes++}`;
  const workspace = `${root}/${bench.folder}`;
  const paths = { root, workspace, output: `${root}/${outputFolder}`, bytecodeCache };
  const { onCount, earlier } = request;
  const ended = earlier?.size ?? 0;
  const counts = onCount && new CountReader((done, total) => onCount(ended + done, ended + total));

  await sandbox.write(
    applyEdits(
      bench.unsent,
      jobFiles(settings, { ...request, progressMark: counts?.mark }, paths, bench.tree),
    ),
  );
  bench.unsent = new Map();
  const exit = await sandbox.run({
    argv: probeCommand(sandbox, 'session'),
    cwd: posix.join(bench.folder, settings.pytest.cwd),
    env: workspaceVariables(settings, workspace, request.variation),
    timeoutMs: request.limits.runSeconds * 1000,
    onOutput: counts?.onOutput,
  });
  const output = await sandbox.read(outputFolder);

  const scrub = scrubber(settings, { '<workspace>': workspace, '<env>': sandbox.prefix, '<sandbox>': root });
  const printed = counts?.withoutCounts(exit.output) ?? exit.output;
  const log = scrub(printed + (output.get('hang')?.bytes.toString() ?? ''));
  return { exit, output, log, outcomes: readOutcomes(output.get('tests'), scrub) };
}

function withLostTests(run: TestRun, { tree, settings }: Bench): TestRun {
  const counted = [...run.uncollected].map(
    ([scope, result]) =>
      [scope, { ...result, lostTests: countUnloaded(scope, tree, settings.pytest.ini) }] as const,
  );
  return { ...run, uncollected: new Map(counted) };
}

function crashed(exitCode: number): TestResult {
  const message = `it ended the interpreter, with status ${exitCode}`;
  return { outcome: 'error', seconds: 0, problem: { type: 'Crash', message } };
}

function countFailures(run: TestRun): number {
  return [...run.results.values()].filter(({ outcome }) => outcome === 'failed' || outcome === 'error')
    .length;
}
