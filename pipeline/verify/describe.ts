import { unique } from '../../base/collections.js';
import { inWords } from '../../base/markdown.js';
import type { Gate } from '../../dataset/schema/task.js';
import { judgeBlackBox } from '../gates/black-box.js';
import { type HiddenCode, judgeLeak } from '../gates/leak.js';
import { judgeLiterals } from '../gates/literals.js';
import { type Graph, isCallable, type Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import type { UnstatedBranch } from '../statement/coverage.js';
import { findDemands, snapshotTests } from '../statement/evidence/demands.js';
import type { FeatureEvidence } from '../statement/evidence/evidence.js';
import { privateNames } from '../statement/evidence/private-names.js';
import { secretsOf } from '../statement/evidence/secrets.js';
import { hasUnstatedData } from '../statement/facts/wording.js';
import type { GeneratedStatement } from '../statement/statement.js';

export interface Description {
  gates: { literals: Gate; leak: Gate; black_box: Gate };
  flags: string[];
}

/** Checks that a statement says enough and no more. */
export function describe(
  evidence: FeatureEvidence,
  statement: GeneratedStatement,
  hiding: Hiding,
): Description {
  const { graph, candidate, workspace, notes } = evidence;
  const { specs, unstated } = statement;
  const leak = judgeLeak(hiddenCodeOf(graph, candidate, hiding), {
    workspace,
    specs,
    installedCopies: notes.installedCopies,
  });
  const literals = judgeLiterals(
    findDemands(evidence).map(({ literal }) => literal),
    specs.full,
  );
  const thin = findThinness(evidence, unstated);
  const branches = unstated.map(({ node, lines, tests }) => ({ definition: node.id, lines, tests }));
  return {
    gates: {
      literals: { ...literals, ...(thin && { thin, unstated: branches }) },
      leak: leak.gate,
      black_box: judgeBlackBox(secretsOf(evidence), specs),
    },
    flags: [
      ...leak.flags,
      ...(thin ? ['thin-spec'] : []),
      ...(privateNames(evidence).length > 0 ? ['white-box'] : []),
    ],
  };
}

/** Why the tests demand more than the statement says, if they do. */
function findThinness(evidence: FeatureEvidence, unstated: readonly UnstatedBranch[]): string | undefined {
  const snapshots = snapshotTests(evidence).length;
  if (snapshots > 0) return `${snapshots} of its tests compare with outputs that are too long to state`;
  if (hasUnstatedData(evidence)) return 'its tests rely on a table that is too long to state';
  if (unstated.length === 0) return undefined;
  const where = inWords(unique(unstated.map(({ node }) => node.name)), 3);
  return `its tests check ${unstated.length > 1 ? `${unstated.length} branches` : 'a branch'} of ${where} that no fact or example shows`;
}

export function hiddenCodeOf(
  { codebase }: Graph,
  { removed, templates }: Candidate,
  hiding: Hiding,
): HiddenCode {
  // An inherited test stays in its base class when only a subclass is hidden.
  const tests = hiding.tests.flatMap(({ node }) => (node && hiding.definitions.has(node) ? node : []));
  const idsOf = (nodes: Iterable<Node>): string[] =>
    unique([...nodes].filter(isCallable).map(({ id }) => id));
  return { codebase, functions: idsOf(removed), tests: idsOf(tests), templates: templates?.cut };
}
