import { sum } from '../../base/collections.js';
import { oncePer } from '../../base/once-per.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { diffTrees } from '../../tree/patch.js';
import { editsBetween } from '../../tree/tree.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { exclusionsAmong } from '../baseline/left-out.js';
import { withSample } from '../cut/carve.js';
import { measurePatch } from '../difficulty/size.js';
import { judgeFailToPass } from '../gates/fail-to-pass.js';
import { judgeGold } from '../gates/gold.js';
import { judgeLeak } from '../gates/leak.js';
import { type GateSetup, hiddenTests, type TestLists } from '../gates/setup.js';
import type { Graph, Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import { type Refusal, refuse } from '../select/refusal.js';
import { chooseFreshInputs } from '../statement/evidence/fresh-inputs.js';
import type { GeneratedStatement } from '../statement/statement.js';
import { measureStrength } from '../strength/strength.js';
import { describe, hiddenCodeOf } from './describe.js';
import { makeFair } from './fairness.js';
import { type RetryableRefusal, refusedBy } from './retryable-refusal.js';
import { proveSound } from './soundness.js';
import { findUnstable, isPartial } from './stability.js';
import { listVisible, type VisibleTests } from './visible.js';
import { checkWorkspace } from './workspace.js';

export interface Verified {
  status: 'verified';
  level: Task['level'];
  candidate: Candidate;
  /** The removed definitions whose names a solution must use. */
  required: ReadonlySet<Node>;
  /** Every case of the hidden tests, graded or not. */
  hidden: ReadonlySet<TestId>;
  patches: Pick<TaskFiles, 'goldPatch' | 'testsPatch' | 'samplePatch'>;
  lists: TestLists;
  unlisted: number;
  excluded: Task['excluded'];
  statement: GeneratedStatement;
  freshInputs?: TaskFiles['freshInputs'];
  gates: Task['gates'];
  strength: Task['strength'];
  size: Task['size'];
  written: Task['written'];
  protected: string[];
  unsupported: string[];
  flags: string[];
  logs: Record<string, string>;
}

/** The hidden tests run about this many times. */
const VISIBLE_PER_HIDDEN = 4;

/** Runs the gates, the cheap ones first: only one of them runs the whole suite. */
export async function runGates(analysis: Analysis, cut: Cut): Promise<Verified | RetryableRefusal> {
  const { graph, project } = analysis;
  const { candidate, hiding, trees } = cut;
  const setup: GateSetup = { tests: project.tests, trees, limits: analysis.limits };
  const unfit = findLeak(analysis, cut, trees) ?? (await findInvalid(analysis, trees));
  if (unfit) return unfit;

  const visible = withoutUnfit(listVisible(analysis, candidate, hiding), cut);
  const isPart = isPartial(analysis, visible);
  const check = oncePer(() => checkWorkspace(analysis, setup, cut, visible));
  // A repair of the cut voids the other runs, so the visible tests go first unless they cost far more.
  const hiddenCount = sum(hiding.tests.map(({ stableCases }) => stableCases.length));
  const early = isPart || visible.tests.length < VISIBLE_PER_HIDDEN * hiddenCount ? await check() : undefined;
  if (early?.status === 'refused') return early;
  const sound = await proveSound(analysis, setup, cut, visible);
  if (sound.status === 'refused') return sound;
  const { before, stubs, after } = sound;
  const workspace = await check();
  if (workspace.status === 'refused') return workspace;

  const fair = await makeFair(analysis, setup, cut, sound);
  if (fair.status === 'refused') return fair;
  const lists = keeping(sound.lists, new Set(fair.evidence.graded));
  const { statement } = fair;
  const { flags, gates } = describe(fair.evidence, statement, hiding);
  if (gates.literals.status !== 'passed') return refusedBy('literals', gates.literals);
  if (gates.leak.status !== 'passed') return refusedBy('leak', gates.leak);
  if (gates.black_box.status !== 'passed') return refusedBy('black_box', gates.black_box);
  const unstable = isPart ? await findUnstable(analysis, setup, lists) : undefined;
  if (unstable) return unstable;
  const samplePatch = await diffTrees(
    trees.workspace,
    withSample(graph, trees, { hiding, sample: statement.sample }),
  );
  const measured = await measureStrength({
    ...{ mutator: project.mutator, limits: analysis.limits, trees, removed: [...candidate.removed] },
    ...{
      tests: hiddenTests(lists),
      gold: after,
      mutants: analysis.settings.mutants,
      seed: analysis.settings.seed,
    },
  });

  const hidden = new Set(hiding.tests.flatMap(({ cases }) => cases));
  return {
    status: 'verified',
    ...{ level: analysis.level, candidate, hidden, lists, unlisted: sound.unlisted, statement },
    freshInputs: chooseFreshInputs(fair.evidence, statement.specs.full),
    size: measurePatch(sound.patches.goldPatch, graph.codebase),
    written: analysis.history?.written(candidate.outermost) ?? null,
    protected: [...analysis.source.keys()].filter((file) => isProtected(graph, trees, file)).sort(),
    unsupported: [...(project.observe ? [] : ['examples']), ...(project.mutator ? [] : ['mutants'])],
    strength: measured.strength,
    flags: [
      ...flags,
      ...measured.flags,
      ...(isUnguarded(analysis.level, lists, hidden) ? ['unguarded'] : []),
    ],
    required: fair.evidence.required,
    patches: { ...sound.patches, samplePatch },
    excluded: [
      ...exclusionsAmong(hidden, analysis.baseline.record.left_out),
      ...sound.excluded,
      ...fair.excluded,
    ],
    gates: {
      pass_to_pass: workspace.gate,
      fail_to_pass: judgeFailToPass(lists, before),
      stub: await stubs.judge(lists.failToPass),
      gold: judgeGold(hiddenTests(lists), after, []),
      rename: fair.rename,
      ...gates,
    },
    logs: {
      'pass_to_pass.log': workspace.log,
      'fail_to_pass.log': before.log,
      'stub.log': stubs.log,
      'gold.log': after.log,
      ...(fair.log && { 'rename.log': fair.log }),
      ...(fair.evidence.observed.log && { 'observe.log': fair.evidence.observed.log }),
      ...measured.logs,
    },
  };
}

function withoutUnfit({ tests, unlisted }: VisibleTests, { unfit }: Cut): VisibleTests {
  return { tests: tests.filter((test) => !unfit.has(test)), unlisted };
}

function keeping(lists: TestLists, graded: ReadonlySet<TestId>): TestLists {
  return {
    ...lists,
    failToPass: lists.failToPass.filter((test) => graded.has(test)),
    hiddenPassToPass: lists.hiddenPassToPass.filter((test) => graded.has(test)),
  };
}

/** Nothing checks the rest of the project, or most of the feature's own tests are not graded. Level 2 has no rest. */
function isUnguarded(level: Task['level'], lists: TestLists, hidden: ReadonlySet<TestId>): boolean {
  const guards = lists.visiblePassToPass.length + lists.hiddenPassToPass.length;
  return (level === 1 && guards === 0) || 2 * hiddenTests(lists).length < hidden.size;
}

/** A copy in the workspace can be found before anything is run. */
function findLeak(
  { graph }: Analysis,
  { candidate, hiding }: Cut,
  { workspace }: TaskTrees,
): RetryableRefusal | undefined {
  const { gate } = judgeLeak(hiddenCodeOf(graph, candidate, hiding), {
    workspace,
    specs: {},
    installedCopies: new Map(),
  });
  return gate.status === 'passed' ? undefined : refusedBy('leak', gate);
}

async function findInvalid(
  { project }: Analysis,
  { solved, workspace }: TaskTrees,
): Promise<Refusal | undefined> {
  const changed = [...editsBetween(solved, workspace)].flatMap(([path, file]) => (file ? path : []));
  if (changed.length === 0) return undefined;
  const [file, reason] = [...(await project.findInvalid(workspace, changed))][0] ?? [];
  return file === undefined ? undefined : refuse('invalid-cut', `${file} would not compile: ${reason}`);
}

/** Tests and their data. A document that holds examples counts too; a source file never does. */
function isProtected({ codebase, testsByFile }: Graph, trees: TaskTrees, file: string): boolean {
  // Hidden snapshots may lie among the source.
  if (trees.workspace.get(file) !== trees.withTests.get(file)) return true;
  const role = codebase.roleOf(file);
  return role === 'test' || (role === 'other' && testsByFile.has(file));
}
