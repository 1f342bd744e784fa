import { FeatcarveError, MachineError } from '../../base/errors.js';
import { analyseStandalone } from '../analyse/analyse.js';
import type { Analysis } from '../analyse/analysis.js';
import type { Graph, Node } from '../graph/graph.js';
import { totalLines } from '../graph/graph.js';
import { bySourceOrder, type Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import { refuse } from '../select/refusal.js';
import { checkAge } from '../select/since.js';
import { type Verdict, verifyCut } from '../verify/verify.js';
import { findNeeds } from './needs.js';

/**
 * Makes a level-2 task. The feature, what it needs and its tests become a small project of their own. That is
 * traced like any other, and then the whole of its source is the feature to remove.
 */
export async function verifyStandalone(
  analysis: Analysis,
  candidate: Candidate,
): Promise<Verdict['outcome']> {
  const needs = findNeeds(analysis.graph, candidate, analysis.settings.minTests);
  if (needs.status === 'refused') return needs;
  // The reference also holds all that the feature needs, which may be older.
  const reference = [...needs.keep].filter(({ role, holder }) => role === 'source' && !holder);
  const written = analysis.history?.written(reference) ?? null;
  const tooOld = checkAge(written, analysis.settings.since);
  if (tooOld) return tooOld;
  const moved = analysis.graph.codebase.extractStandalone?.(new Set([...needs.keep].map(({ id }) => id)));
  const project = analysis.project.standalone?.();
  if (!moved || !project) return refuse('not-movable', 'its language has no level 2');
  if (moved.status === 'impossible') return refuse('not-movable', moved.reason);

  const own = await analyseStandalone(analysis, project, moved.tree).catch((error: unknown) => {
    if (!(error instanceof FeatcarveError) || error instanceof MachineError) throw error;
    return refuse('not-movable', `its tests fail apart from the repository. ${error.message}`);
  });
  if ('status' in own) return own;
  const { graph } = own;
  const twinsOf = (nodes: Iterable<Node>): Node[] =>
    [...nodes].flatMap(({ file, name }) => graph.nodes.get(`${moved.pathOf(file)}::${name}`) ?? []);
  const [lead] = twinsOf([candidate.lead]);
  if (!lead) return refuse('not-movable', `${candidate.lead.name} could not be read once it was moved`);

  const whole = wholeProject(graph, new Set(twinsOf(candidate.removed)));
  const headline = new Set(twinsOf(candidate.headline));
  const anchor = { ...candidate.anchor, seeds: twinsOf(candidate.anchor.seeds) };
  const withTests = new Map([...moved.tree].filter(([file]) => graph.codebase.roleOf(file) === 'test'));
  const cut = {
    candidate: { ...whole, anchor, lead, headline, name: candidate.name },
    hiding: whole.hiding,
    trees: { workspace: new Map(), withTests, solved: moved.tree },
  };
  const { outcome } = await verifyCut(own, () => cut);
  return outcome.status === 'refused' ? outcome : { ...outcome, written };
}

function wholeProject(
  graph: Graph,
  feature: ReadonlySet<Node>,
): Omit<Candidate, 'anchor' | 'lead' | 'headline' | 'name'> & { hiding: Hiding } {
  const nodes = [...graph.nodes.values()];
  const source = nodes.filter(({ role }) => role === 'source');
  const outermost = source.filter(({ holder }) => !holder).sort(bySourceOrder);
  const tests = [...graph.tests.values()];
  const reaching = tests.filter(({ stableCases }) => stableCases.length > 0);
  const reasonFor = (node: Node): string =>
    feature.has(node) ? 'it is part of the feature' : 'the feature or its tests need it';
  return {
    reasons: new Map(source.map((node) => [node, reasonFor(node)])),
    removed: new Set(source),
    outermost,
    stubs: new Set(),
    lineCount: totalLines(outermost),
    reaching,
    about: reaching,
    hiding: {
      status: 'hidden',
      definitions: new Set(nodes.filter(({ role }) => role === 'test')),
      files: new Set(),
      tests,
      examples: [],
    },
  };
}
