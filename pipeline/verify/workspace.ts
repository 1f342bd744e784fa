import type { Gate } from '../../dataset/schema/task.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { judgePassToPass, runWorkspace } from '../gates/pass-to-pass.js';
import type { GateSetup } from '../gates/setup.js';
import { isCertain, type Node, withHolders } from '../graph/graph.js';
import { learnFromWorkspace } from './repair.js';
import { type RetryableRefusal, refusedBy } from './retryable-refusal.js';
import { findFailingAnyway, isPartial } from './stability.js';
import type { VisibleTests } from './visible.js';

export interface GreenWorkspace {
  status: 'green';
  gate: Gate;
  log: string;
}

/** Runs the gate `pass_to_pass`. Where it fails, the refusal says how the cut might be repaired. */
export async function checkWorkspace(
  analysis: Analysis,
  setup: GateSetup,
  cut: Cut,
  visible: VisibleTests,
): Promise<GreenWorkspace | RetryableRefusal> {
  const listed = visible.tests;
  const run = await runWorkspace(setup, listed, analysis.baseline.unloadable, !mayMakeCases(cut));
  const gate = judgePassToPass(listed, run);
  if (gate.status === 'passed') return { status: 'green', gate, log: run.log };

  const isDoubtful = isPartial(analysis, visible) && run.status === 'finished' && run.uncollected.size === 0;
  const anyway = isDoubtful && (await findFailingAnyway(analysis, setup, listed, run));
  if (anyway) return anyway;
  const breakage = { graph: analysis.graph, candidate: cut.candidate, listed, run };
  return refusedBy('pass_to_pass', gate, await learnFromWorkspace(setup, breakage));
}

/** Whether test code that stays may need the feature to make the cases of a test, listed or not. */
function mayMakeCases({ candidate, hiding }: Cut): boolean {
  const stays = (node: Node): boolean =>
    node.role === 'test' &&
    !hiding.files.has(node.file) &&
    !withHolders(node).some((each) => hiding.definitions.has(each));
  return [...candidate.removed].some(
    ({ ranOutsideTests, users }) =>
      ranOutsideTests || users.some((link) => isCertain(link) && stays(link.node)),
  );
}
