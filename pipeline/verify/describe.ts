import { unique } from '../../base/collections.js';
import type { Gate } from '../../dataset/schema/task.js';
import { countFunctions, type TestId } from '../../dataset/schema/test-id.js';
import type { Analysis } from '../analyse/analysis.js';
import { type HiddenCode, judgeLeak } from '../gates/leak.js';
import { judgeLiterals } from '../gates/literals.js';
import { type Graph, isCallable, type Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import { describeUndocumented } from '../statement/described.js';
import { findDemands } from '../statement/evidence/demands.js';
import type { FeatureEvidence } from '../statement/evidence/evidence.js';
import { chooseExamples, exampleRequest } from '../statement/facts/examples.js';
import { type Statement, writeStatement } from '../statement/statement.js';
import { findThinness } from '../statement/thinness.js';

export interface Description {
  statement: Statement;
  /** The test functions that the examples came from. */
  sample: string[];
  gates: { literals: Gate; leak: Gate };
  flags: string[];
}

/** Writes the statement, and checks that it says enough and no more. */
export async function describe(
  analysis: Analysis,
  evidence: FeatureEvidence,
  hiding: Hiding,
  failToPass: readonly TestId[],
): Promise<Description> {
  const recorded = await analysis.project.recordExamples?.(
    analysis.source,
    exampleRequest(evidence, hiding, failToPass),
  );
  const described = analysis.model
    ? await describeUndocumented(analysis.model, analysis.source, evidence)
    : new Map();
  const additions = {
    examples: chooseExamples(evidence, recorded ?? [], countFunctions(failToPass)),
    described,
  };
  const statement = writeStatement(evidence, additions);

  const { specs } = statement;
  const { installedCopies } = analysis.notes;
  const leak = judgeLeak(hiddenCodeOf(analysis.graph, evidence.candidate, hiding), {
    workspace: evidence.workspace,
    specs,
    installedCopies,
  });
  const literals = judgeLiterals(
    findDemands(evidence).map(({ literal }) => literal),
    specs.full,
  );
  const thinness = findThinness(evidence, additions);
  return {
    statement,
    sample: unique(additions.examples.map(({ test }) => test)),
    gates: { literals: { ...literals, ...(thinness && { thin: thinness }) }, leak: leak.gate },
    flags: [...leak.flags, ...(thinness ? ['thin-spec'] : [])],
  };
}

export function hiddenCodeOf({ codebase }: Graph, { removed }: Candidate, hiding: Hiding): HiddenCode {
  // An inherited test stays in its base class when only a subclass is hidden.
  const tests = hiding.tests.flatMap(({ node }) => (node && hiding.definitions.has(node) ? node : []));
  const idsOf = (nodes: Iterable<Node>): string[] =>
    unique([...nodes].filter(isCallable).map(({ id }) => id));
  return { codebase, functions: idsOf(removed), tests: idsOf(tests) };
}
