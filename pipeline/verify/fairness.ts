import { unique } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import type { Gate, Task } from '../../dataset/schema/task.js';
import { fileOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { passed } from '../../extractors/seam/test-run.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { isLargeSuite } from '../baseline/suite-size.js';
import { judgeGold, runOnSource } from '../gates/gold.js';
import { isStated, judgeLiterals } from '../gates/literals.js';
import { judgeRename } from '../gates/rename.js';
import { type GateSetup, hiddenTests } from '../gates/setup.js';
import { type Refusal, type RefusalReason, refuse } from '../select/refusal.js';
import type { UnstatedBranch } from '../statement/coverage.js';
import { shareRunWithout } from '../statement/evidence/branches.js';
import { findDemands, snapshotTests } from '../statement/evidence/demands.js';
import { type FeatureEvidence, gatherEvidence } from '../statement/evidence/evidence.js';
import { NOTHING_OBSERVED, observeRequest } from '../statement/evidence/observe.js';
import { privateAttributes } from '../statement/evidence/private-names.js';
import { type GeneratedStatement, writeStatement } from '../statement/statement.js';
import { Exclusions } from './exclusions.js';
import { settleNames } from './names.js';
import { refusedBy } from './retryable-refusal.js';
import type { Soundness } from './soundness.js';
import { isPartial } from './stability.js';

export interface Fair {
  status: 'fair';
  /** Of the tests that stay. */
  evidence: FeatureEvidence;
  statement: GeneratedStatement;
  excluded: Task['excluded'];
  rename: Gate;
  log: string;
}

/** The shares of its hidden tests that a task gives up to avoid the flags `white-box` and `thin-spec`. */
const SPARED_FOR_NAMES = 1 / 4;
const SPARED_FOR_BRANCHES = 1 / 6;
/** The share of the tested lines that the other tests must run. */
const STILL_RUN = 2 / 3;
const MAX_FINAL_RUNS = 3;

/** Excludes the hidden tests that a correct solution could fail. Where a task cannot spare them, it is flagged later. */
export async function makeFair(
  analysis: Analysis,
  setup: GateSetup,
  cut: Cut,
  sound: Soundness,
): Promise<Fair | Refusal> {
  const { graph, notes, project, history } = analysis;
  const { candidate, hiding, trees } = cut;
  const hidden = hiddenTests(sound.lists);
  const exclusions = new Exclusions(hidden, sound.stubs);
  const starved = async (gate: RefusalReason, why: string | undefined): Promise<Refusal | undefined> =>
    (await exclusions.leaveEnough()) ? undefined : refuse(gate, `too few tests are fair: ${why}`);
  async function spare(tests: readonly TestId[], share: number, reason: string): Promise<void> {
    if (tests.length > 0 && (await exclusions.canSpare(tests, share))) exclusions.add(tests, reason);
  }

  const names = await settleNames(setup, { graph, candidate }, hidden, (tests) =>
    exclusions.canSpare(tests, SPARED_FOR_NAMES),
  );
  if (names.run?.status === 'timed-out')
    return refusedBy('rename', judgeRename(names.renamed, hidden, names.run));
  exclusions.add(names.unfair, 'it depends on the name of a helper');
  const misnamed = await starved('rename', judgeRename(names.renamed, hidden, names.run).summary);
  if (misnamed) return misnamed;

  const findings = {
    ...{ graph, notes, history, candidate, required: names.required, graded: exclusions.graded },
    ...{ coverage: sound.after.coverage, workspace: trees.workspace, withTests: trees.withTests },
    twists: analysis.twists,
    environment: analysis.level === 2 ? project.environment : undefined,
  };
  const request = observeRequest(findings, hiding.definitions, {
    limits: analysis.limits,
    isSparing: isLargeSuite(analysis.baseline.traced),
  });
  const observed = (await project.observe?.(analysis.source, request)) ?? NOTHING_OBSERVED;
  // Tests are only ever excluded, so their number tells whether it is out of date.
  const evidenceAt = oncePer((_: number) =>
    gatherEvidence({ ...findings, observed, graded: exclusions.graded }),
  );
  const evidence = (): FeatureEvidence => evidenceAt(exclusions.graded.length);
  const statementOf = oncePer((known: FeatureEvidence) =>
    writeStatement(known, exclusions.keptOf(sound.lists.failToPass)),
  );

  await spare(
    unique([...privateAttributes(evidence()).values()].flat()),
    SPARED_FOR_NAMES,
    'it uses a private attribute',
  );
  await spare(snapshotTests(evidence()), 1, 'it compares with an output that is too long to state');

  const { specs } = statementOf(evidence());
  const missing = findDemands(evidence()).filter(({ literal }) => !isStated(specs.full, literal));
  for (const { literal, tests } of missing)
    exclusions.add(tests, `it demands ${JSON.stringify(literal)}, from data that is too long to state`);
  const unstatable = await starved(
    'literals',
    judgeLiterals(
      missing.map(({ literal }) => literal),
      specs.full,
    ).summary,
  );
  if (unstatable) return unstatable;
  await spareUnstated(exclusions, evidence, () => statementOf(evidence()).unstated);

  // `findUnstable` runs the final lists of the others.
  const isWhole = !isPartial(analysis, sound);
  const broken = isWhole && (await runFinalLists(analysis, setup, exclusions, sound.lists.visiblePassToPass));
  if (broken) return broken;
  const rename = judgeRename(names.renamed, exclusions.graded, names.run);
  return {
    status: 'fair',
    evidence: evidence(),
    statement: statementOf(evidence()),
    excluded: exclusions.entries,
    rename,
    log: names.run?.log ?? '',
  };
}

/** An excluded test takes its requirement and its example along, which may leave another test's branch unstated. */
async function spareUnstated(
  exclusions: Exclusions,
  evidence: () => FeatureEvidence,
  unstated: () => readonly UnstatedBranch[],
): Promise<void> {
  const before = evidence();
  const spared: TestId[] = [];
  for (;;) {
    const unfair = unique(unstated().flatMap(({ tests }) => tests));
    spared.push(...unfair);
    const isFew = spared.length <= Math.max(1, SPARED_FOR_BRANCHES * before.graded.length);
    // The one test that checks what is unstated may also be the only one that checks the feature.
    if (unfair.length === 0 || !isFew || shareRunWithout(before, spared) < STILL_RUN) return;
    if (!(await exclusions.leaveEnough(unfair))) return;
    exclusions.add(unfair, 'it checks a branch that no fact or example shows');
  }
}

/** A test may need the state that an excluded one left. So the lists are run once more, as the grader will run them. */
async function runFinalLists(
  { project }: Analysis,
  setup: GateSetup,
  exclusions: Exclusions,
  visible: readonly TestId[],
): Promise<Refusal | undefined> {
  for (let round = 1; exclusions.entries.length > 0; round++) {
    const files = new Set(exclusions.entries.map(({ test }) => fileOfTest(test)));
    const listed = [...exclusions.graded, ...visible].filter(
      (test) => !project.isolatesTestFiles || files.has(fileOfTest(test)),
    );
    if (listed.length === 0) break;
    const run = await runOnSource(setup, listed);
    const gold = judgeGold(listed, run, []);
    if (gold.status === 'passed') break;
    const failed = exclusions.graded.filter((test) => listed.includes(test) && !passed(run, test));
    exclusions.add(failed, 'it passes only after an excluded test has run');
    const isMendable = gold.status === 'failed' && failed.length > 0 && round < MAX_FINAL_RUNS;
    if (!isMendable || !(await exclusions.leaveEnough()))
      return refusedBy('gold', { ...gold, summary: `without its excluded tests, ${gold.summary}` });
  }
  return undefined;
}
