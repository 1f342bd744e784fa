import type { Gate, Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Coverage } from '../../extractors/seam/test-run.js';
import type { Analysis } from '../analyse/analysis.js';
import { isStated, judgeLiterals } from '../gates/literals.js';
import { judgeRename } from '../gates/rename.js';
import type { GateSetup } from '../gates/setup.js';
import type { StubRuns } from '../gates/stub.js';
import type { Candidate } from '../select/candidate.js';
import { type Refusal, type RefusalReason, refuse } from '../select/refusal.js';
import { findDemands } from '../statement/evidence/demands.js';
import { type FeatureEvidence, gatherEvidence } from '../statement/evidence/evidence.js';
import { writeStatement } from '../statement/statement.js';
import { snapshotTests } from '../statement/thinness.js';
import { settleNames } from './names.js';

/** A cut that is known to be sound. */
export interface Sound {
  setup: GateSetup;
  candidate: Candidate;
  hidden: readonly TestId[];
  /** Enough of the hidden tests that catch the stubs must stay. */
  stubs: StubRuns;
  coverage: Coverage;
}

export interface Fair {
  status: 'fair';
  /** Of the tests that stay. */
  evidence: FeatureEvidence;
  excluded: Task['excluded'];
  rename: Gate;
  log: string;
}

/** Excludes the hidden tests that a correct solution could fail. */
export async function makeFair(
  analysis: Analysis,
  { setup, candidate, hidden, stubs, coverage }: Sound,
): Promise<Fair | Refusal> {
  const { graph, notes } = analysis;
  const unfair = new Map<TestId, string>();
  const isFair = (test: TestId): boolean => !unfair.has(test);
  const starved = async (gate: RefusalReason, why: string | undefined): Promise<Refusal | undefined> =>
    (await stubs.areEnough(isFair)) ? undefined : refuse(gate, `too few tests are fair: ${why}`);

  const { required, renamed, run, unfair: byName } = await settleNames(setup, graph, candidate, hidden);
  for (const test of byName) unfair.set(test, 'it depends on the name of a helper');
  const misnamed = await starved('rename', judgeRename(renamed, hidden, run).summary);
  if (misnamed) return misnamed;

  const open = (): FeatureEvidence =>
    gatherEvidence({
      graph,
      notes,
      candidate,
      required,
      coverage,
      workspace: setup.trees.workspace,
      environment: analysis.level === 2 ? analysis.project.environment : undefined,
      graded: hidden.filter(isFair),
    });
  const all = open();
  const { full } = writeStatement(all, { examples: [], described: new Map() }).specs;
  const unstated = findDemands(all).filter(({ literal }) => !isStated(full, literal));
  for (const { literal, tests } of unstated) {
    for (const test of tests)
      unfair.set(test, `it demands ${JSON.stringify(literal)}, from data that is too long to state`);
  }
  const unstatable = await starved(
    'literals',
    judgeLiterals(
      unstated.map(({ literal }) => literal),
      full,
    ).summary,
  );
  if (unstatable) return unstatable;

  // Where a task cannot do without them, they stay, and it is flagged.
  const snapshots = snapshotTests(all).filter(isFair);
  if (await stubs.areEnough((test) => isFair(test) && !snapshots.includes(test))) {
    for (const test of snapshots) unfair.set(test, 'it compares with an output that is too long to state');
  }

  const evidence = unfair.size > 0 ? open() : all;
  return {
    status: 'fair',
    evidence,
    excluded: [...unfair].map(([test, reason]) => ({ test, reason })),
    rename: judgeRename(renamed, evidence.graded, run),
    log: run?.log ?? '',
  };
}
