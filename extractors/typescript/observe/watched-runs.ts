import { unique } from '../../../base/collections.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import { applyEdits, type Tree, textFile } from '../../../tree/tree.js';
import type { LineKey, ObserveRequest } from '../../seam/observation.js';
import { wasStopped } from '../../seam/test-run.js';
import { readEvents } from '../../shared/runner/events.js';
import type { TestLauncher } from '../../shared/runner/launcher.js';
import { runWithRestarts } from '../../shared/runner/runner.js';
import { type EndedProcess, withTestSandbox } from '../../shared/runner/test-sandbox.js';
import { type Instrumentation, instrument } from '../instrument/instrument.js';
import { OBSERVATIONS_FILE, type Seen } from '../probe/protocol/observations.js';
import { testLauncher } from '../runner/launcher.js';
import { PROBE_FOLDER, probeProgram } from '../runner/programs.js';
import type { Installation } from '../sandbox/installation.js';
import { seenSchema } from './seen.js';

/** Being watched slows a test down this many times, at most. */
const SLOWDOWN = 3;

export interface WatchedRuns {
  /** Runs tests of the tree, with `files` in place of its own. No event holds a path of the sandbox or a secret. */
  run(
    tests: readonly TestId[],
    changes: { files?: Tree; extra?: Instrumentation['extra'] },
  ): Promise<{ events: Seen[]; log: string; isCutShort?: boolean }>;
  /** Gives later runs another path. */
  move(): Promise<void>;
  linesOf(probes: readonly number[]): LineKey[];
}

/** Lends a sandbox in which the observer of `probe/observe/` is loaded, and the feature's lines have probes. */
export async function withWatchedRuns<T>(
  installation: Installation,
  tree: Tree,
  { feature, limits }: ObserveRequest,
  work: (runs: WatchedRuns) => Promise<T>,
): Promise<T> {
  const { probes } = instrument(tree, { watch: feature });
  const linesOf: WatchedRuns['linesOf'] = (numbers) =>
    unique(
      numbers.flatMap((number) => {
        const probe = probes[number];
        return probe && 'lines' in probe ? probe.lines.map((line) => `${probe.file}:${line}`) : [];
      }),
    );

  const plain = testLauncher(installation);
  const observer = new Map([[`${PROBE_FOLDER}/observer.cjs`, await probeProgram('observer')]]);
  let next = { launcher: plain, tree };
  const launcher: TestLauncher = {
    ...plain,
    files: async (files) => applyEdits(await plain.files(files), observer),
    command: (request, paths) => next.launcher.command(request, paths, next.tree),
  };

  return withTestSandbox(installation.environment, launcher, tree, (sandbox) => {
    const run: WatchedRuns['run'] = async (only, { files = new Map(), extra }) => {
      if (only.length === 0) return { events: [], log: '' };
      next = {
        launcher: testLauncher(installation, { extra, isObserved: true }),
        tree: applyEdits(tree, files),
      };
      const ended: EndedProcess[] = [];
      const launch: typeof sandbox.launch = async (request) => {
        const process = await sandbox.launch(request);
        ended.push(process);
        return process;
      };
      const slowed = { runSeconds: SLOWDOWN * limits.runSeconds, testSeconds: SLOWDOWN * limits.testSeconds };
      const result = await runWithRestarts({ ...sandbox, launch }, launcher, {
        limits: slowed,
        only,
        watch: feature,
      });
      const texts = ended.map(({ output, scrub }) =>
        scrub(String(output.get(OBSERVATIONS_FILE)?.bytes ?? '')),
      );
      const events = [...readEvents(textFile(texts.join('\n')), seenSchema)];
      return { events, log: result.log, isCutShort: wasStopped(result) };
    };
    return work({ run, move: sandbox.moveWorkspace, linesOf });
  });
}
