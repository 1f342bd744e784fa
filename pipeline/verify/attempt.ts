import type { Gate, Task } from '../../dataset/task.js';
import type { TaskTrees } from '../../dataset/workspace.js';
import { passed, type TestId } from '../../extractors/test-run.js';
import { diffTrees } from '../../tree/patch.js';
import { editsBetween, type TreeFile } from '../../tree/tree.js';
import { carve } from '../cut/carve.js';
import type { Hiding } from '../cut/hide.js';
import { judgeFailToPass, runWithoutFeature } from '../gates/fail-to-pass.js';
import { findUnrestored, judgeGold, type Patches, runOnSource } from '../gates/gold.js';
import { judgePassToPass, runWorkspace } from '../gates/pass-to-pass.js';
import { checkStubs } from '../gates/stub.js';
import { hiddenTests, type TestLists, type Trial } from '../gates/trial.js';
import { isCallable } from '../graph/graph.js';
import { type Refusal, type RefusalReason, refuse } from '../refusal.js';
import type { Candidate } from '../select/candidate.js';
import { listVisible, sortHidden } from './lists.js';
import { type Lesson, learnFromSource, learnFromWorkspace } from './repair.js';
import type { Site } from './site.js';

export interface Verified {
  status: 'verified';
  candidate: Candidate;
  hiding: Hiding;
  trees: TaskTrees;
  patches: Patches;
  lists: TestLists;
  excluded: Task['excluded'];
  gates: Task['gates'];
  logs: Record<string, string>;
}

/** `lessons` say what to change for another attempt. */
export type Attempt = Verified | (Refusal & { lessons?: Lesson[] });

export interface Cut {
  candidate: Candidate;
  hiding: Hiding;
  /** Tests that earlier attempts showed to be unfit for grading. */
  unfit: ReadonlySet<TestId>;
}

/** Runs the gates, the cheap ones first: only the last runs the whole suite. */
export async function attempt(site: Site, { candidate, hiding, unfit }: Cut): Promise<Attempt> {
  const { graph, project, settings } = site;
  const trees = carve(graph, site.source, candidate, hiding);
  const trial: Trial = { tests: project.tests, trees, limits: site.limits };
  const invalid = await findInvalid(site, trees);
  if (invalid) return invalid;

  const hidden = hiding.tests.flatMap(({ stableCases }) => stableCases).filter((test) => !unfit.has(test));
  const before = await runWithoutFeature(trial, hidden);
  const { excluded, ...sorted } = sortHidden(graph, candidate, hidden, before);
  const visible = listVisible(site, candidate, hiding);
  const lists = { ...sorted, visiblePassToPass: visible.tests.filter((test) => !unfit.has(test)) };
  const failToPass = judgeFailToPass(lists, before);
  if (failToPass.status !== 'passed') return refusedBy('fail_to_pass', failToPass);

  const functions = [...candidate.removed].filter(isCallable);
  const stub = await checkStubs(trial, {
    codebase: graph.codebase,
    functions: functions.map(({ id }) => id),
    kept: functions.filter((node) => node.ranOnImportOf.size > 0 || node.ranOutsideTests).map(({ id }) => id),
    failToPass: lists.failToPass,
    minTests: settings.minTests,
  });
  if (stub.gate.status !== 'passed') return refusedBy('stub', stub.gate);

  const patches = {
    goldPatch: await diffTrees(trees.withTests, trees.solved),
    testsPatch: await diffTrees(trees.workspace, trees.withTests),
  };
  // The baseline vouches for the whole suite on the source, but not for a part of it.
  const alone = [...hiddenTests(lists), ...(visible.isCapped ? lists.visiblePassToPass : [])];
  const after = await runOnSource(trial, alone);
  const gold = judgeGold(alone, after, await findUnrestored(trial, patches));
  if (gold.status !== 'passed') {
    const failed = after.status === 'finished' ? alone.filter((test) => !passed(after, test)) : [];
    return refusedBy('gold', gold, await learnFromSource(trial, failed, new Set(hidden)));
  }

  const listed = lists.visiblePassToPass;
  const run = await runWorkspace(trial, listed, site.baseline.unloadable);
  const passToPass = judgePassToPass(listed, run);
  if (passToPass.status !== 'passed') {
    return refusedBy(
      'pass_to_pass',
      passToPass,
      await learnFromWorkspace(trial, { graph, candidate, listed, run }),
    );
  }

  return {
    status: 'verified',
    ...{ candidate, hiding, trees, patches, lists, excluded },
    gates: { pass_to_pass: passToPass, fail_to_pass: failToPass, stub: stub.gate, gold },
    logs: {
      'pass_to_pass.log': run.log,
      'fail_to_pass.log': before.log,
      'stub.log': stub.log,
      'gold.log': after.log,
    },
  };
}

async function findInvalid(
  { project }: Site,
  { solved, workspace }: TaskTrees,
): Promise<Refusal | undefined> {
  const edited = [...editsBetween(solved, workspace)].filter(
    (entry): entry is [string, TreeFile] => entry[1] !== null,
  );
  if (edited.length === 0) return undefined;
  const [file, reason] = [...(await project.findInvalid(new Map(edited)))][0] ?? [];
  return file === undefined ? undefined : refuse('invalid-cut', `${file} would not compile: ${reason}`);
}

function refusedBy(name: RefusalReason, gate: Gate, lessons?: Lesson[]): Attempt {
  return { ...refuse(name, gate.summary ?? gate.status), lessons };
}
