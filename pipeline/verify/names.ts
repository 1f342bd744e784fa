import type { TestId } from '../../dataset/schema/test-id.js';
import type { DefinitionId } from '../../extractors/seam/codebase.js';
import { passed, resultOf, type TestRun } from '../../extractors/seam/test-run.js';
import { findInterface } from '../cut/interface.js';
import { runRenamed } from '../gates/rename.js';
import type { GateSetup } from '../gates/setup.js';
import type { Graph, Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';

export interface Names {
  /** The removed definitions whose names a solution must use. */
  required: Set<Node>;
  renamed: DefinitionId[];
  run: TestRun | undefined;
  /** Tests that depend on some helper's name. */
  unfair: TestId[];
}

const MAX_ROUNDS = 4;

/**
 * Renames the helpers. One that a test then misses by name joins the interface. A private one does not, if the task
 * `canSpare` the tests that need it.
 */
export async function settleNames(
  setup: GateSetup,
  { graph, candidate }: { graph: Graph; candidate: Candidate },
  hidden: readonly TestId[],
  canSpare: (tests: readonly TestId[]) => Promise<boolean>,
): Promise<Names> {
  // No run can show whether tests need a name that cannot be changed.
  const known = findInterface(graph, candidate, []);
  const demanded = [...candidate.removed].filter(
    (node) => node.visibility === 'private' && isNamedByTests(node) && !canRename(node, known),
  );
  for (let round = 1; ; round++) {
    const required = findInterface(graph, candidate, demanded);
    const helpers = [...candidate.removed].filter((node) => !required.has(node) && canRename(node, required));
    const renamed = helpers.map(({ id }) => id);
    const run = await runRenamed(setup, { codebase: graph.codebase, helpers: renamed }, hidden);
    const unfair = run ? hidden.filter((test) => !passed(run, test)) : [];

    const problems = [run?.problem, ...unfair.map((test) => run && resultOf(run, test)?.problem)];
    const words = new Set(problems.flatMap((problem) => problem?.message.match(/[\p{L}\d_]+/gu) ?? []));
    const missed = helpers.filter(({ ownName }) => words.has(ownName));
    const open = missed.filter(({ visibility }) => visibility !== 'private');
    const isSettled = unfair.length === 0 || (open.length === 0 && (await canSpare(unfair)));
    const more = open.length > 0 ? open : [...missed, ...helpers.filter(isNamedByTests)];
    if (isSettled || more.length === 0 || round === MAX_ROUNDS) return { required, renamed, run, unfair };
    demanded.push(...more);
  }
}

function isNamedByTests({ users }: Node): boolean {
  return users.some(({ node, kind }) => node.role === 'test' && kind !== 'observed' && kind !== 'guesses');
}

function canRename(node: Node, required: ReadonlySet<Node>): boolean {
  if (['statement', 'script', 'type'].includes(node.kind) || node.implicit) return false;
  // Where the feature builds the name to look it up, renaming would only break the reference solution.
  if (node.users.every(({ kind }) => kind === 'observed')) return false;
  if ([...required].some(({ ownName }) => ownName === node.ownName)) return false;
  // A public member may share its name with an attribute of any other object.
  return !node.holder || node.visibility === 'private';
}
