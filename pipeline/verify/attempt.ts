import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import type { TestId } from '../../extractors/seam/test-run.js';
import { diffTrees } from '../../tree/patch.js';
import { editsBetween, type TreeFile } from '../../tree/tree.js';
import type { Cut, Site } from '../analyse/analysis.js';
import { withSample } from '../cut/carve.js';
import { judgeFailToPass } from '../gates/fail-to-pass.js';
import { judgeGold } from '../gates/gold.js';
import { judgeLeak } from '../gates/leak.js';
import { judgePassToPass, runWorkspace } from '../gates/pass-to-pass.js';
import { hiddenTests, type TestLists, type Trial } from '../gates/trial.js';
import type { Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import { type Refusal, refuse } from '../select/refusal.js';
import type { Statement } from '../statement/statement.js';
import { measureStrength } from '../strength/strength.js';
import { describe, secretsOf } from './describe.js';
import { makeFair } from './fairness.js';
import { learnFromWorkspace } from './repair.js';
import { refusedBy, type Setback } from './retryable-refusal.js';
import { proveSound } from './soundness.js';

export interface Verified {
  status: 'verified';
  site: Site;
  candidate: Candidate;
  /** The removed definitions whose names a solution must use. */
  required: ReadonlySet<Node>;
  hiding: Hiding;
  patches: Pick<TaskFiles, 'goldPatch' | 'testsPatch' | 'samplePatch'>;
  lists: TestLists;
  excluded: Task['excluded'];
  statement: Statement;
  gates: Task['gates'];
  strength: Task['strength'];
  flags: string[];
  logs: Record<string, string>;
}

/** Runs the gates, the cheap ones first: only one of them runs the whole suite. */
export async function attempt(site: Site, cut: Cut): Promise<Verified | Setback> {
  const { graph, project } = site;
  const { candidate, hiding, trees } = cut;
  const trial: Trial = { tests: project.tests, trees, limits: site.limits };
  const unfit = findLeak(site, cut, trees) ?? (await findInvalid(site, trees));
  if (unfit) return unfit;

  const sound = await proveSound(site, trial, cut);
  if (sound.status === 'refused') return sound;
  const { before, stubs, after } = sound;
  const fair = await makeFair(site, {
    trial,
    candidate,
    hidden: hiddenTests(sound.lists),
    stubs,
    coverage: after.coverage,
  });
  if (fair.status === 'refused') return fair;
  const lists = keeping(sound.lists, new Set(fair.dossier.graded));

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

  const { statement, sample, flags, gates } = await describe(site, fair.dossier, hiding, lists.failToPass);
  if (gates.literals.status !== 'passed') return refusedBy('literals', gates.literals);
  if (gates.leak.status !== 'passed') return refusedBy('leak', gates.leak);
  const samplePatch = await diffTrees(trees.workspace, withSample(graph, trees, { hiding, sample }));
  const measured = await measureStrength({
    ...{ mutator: project.mutator, limits: site.limits, trees, removed: [...candidate.removed] },
    ...{ tests: hiddenTests(lists), gold: after, mutants: site.settings.mutants, seed: site.settings.seed },
  });

  return {
    status: 'verified',
    ...{ site, candidate, hiding, lists, statement },
    strength: measured.strength,
    flags: [...flags, ...measured.flags],
    required: fair.dossier.required,
    patches: { ...sound.patches, samplePatch },
    excluded: [...sound.excluded, ...fair.excluded],
    gates: {
      pass_to_pass: passToPass,
      fail_to_pass: judgeFailToPass(lists, before),
      stub: await stubs.judge(lists.failToPass),
      gold: judgeGold(hiddenTests(lists), after, []),
      rename: fair.rename,
      ...gates,
    },
    logs: {
      'pass_to_pass.log': run.log,
      'fail_to_pass.log': before.log,
      'stub.log': stubs.log,
      'gold.log': after.log,
      ...(fair.log && { 'rename.log': fair.log }),
      ...measured.logs,
    },
  };
}

function keeping(lists: TestLists, graded: ReadonlySet<TestId>): TestLists {
  return {
    ...lists,
    failToPass: lists.failToPass.filter((test) => graded.has(test)),
    hiddenPassToPass: lists.hiddenPassToPass.filter((test) => graded.has(test)),
  };
}

/** A copy in the workspace can be found before anything is run. */
function findLeak(
  { graph }: Site,
  { candidate, hiding }: Cut,
  { workspace }: TaskTrees,
): Setback | undefined {
  const { gate } = judgeLeak(secretsOf(graph, candidate, hiding), {
    workspace,
    specs: {},
    installedCopies: new Map(),
  });
  return gate.status === 'passed' ? undefined : refusedBy('leak', gate);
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
