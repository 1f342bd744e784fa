import { unique } from '../../base/collections.js';
import type { Gate } from '../../dataset/schema/task.js';
import { countFunctions, type TestId } from '../../extractors/seam/test-run.js';
import type { Site } from '../analyse/analysis.js';
import { judgeLeak, type Secrets } from '../gates/leak.js';
import { findDemands, judgeLiterals } from '../gates/literals.js';
import { type Graph, isCallable, type Node } from '../graph/graph.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import { describeUndocumented } from '../statement/described.js';
import type { Dossier } from '../statement/evidence/evidence.js';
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
  site: Site,
  dossier: Dossier,
  hiding: Hiding,
  failToPass: readonly TestId[],
): Promise<Description> {
  const recorded = await site.project.recordExamples(
    site.source,
    exampleRequest(dossier, hiding, failToPass),
  );
  const described = site.model ? await describeUndocumented(site.model, site.source, dossier) : new Map();
  const additions = {
    examples: chooseExamples(dossier, recorded, countFunctions(failToPass)),
    described,
  };
  const statement = writeStatement(dossier, additions);

  const { specs } = statement;
  const { installedCopies } = site.research;
  const leak = judgeLeak(secretsOf(site.graph, dossier.candidate, hiding), {
    workspace: dossier.workspace,
    specs,
    installedCopies,
  });
  const literals = judgeLiterals(
    findDemands(dossier).map(({ literal }) => literal),
    specs.full,
  );
  const thinness = findThinness(dossier, additions);
  return {
    statement,
    sample: unique(additions.examples.map(({ test }) => test)),
    gates: { literals: { ...literals, ...(thinness && { thin: thinness }) }, leak: leak.gate },
    flags: [...leak.flags, ...(thinness ? ['thin-spec'] : [])],
  };
}

export function secretsOf({ codebase }: Graph, { removed }: Candidate, hiding: Hiding): Secrets {
  // An inherited test stays in its base class when only an heir is hidden.
  const tests = hiding.tests.flatMap(({ node }) => (node && hiding.definitions.has(node) ? node : []));
  const idsOf = (nodes: Iterable<Node>): string[] =>
    unique([...nodes].filter(isCallable).map(({ id }) => id));
  return { codebase, functions: idsOf(removed), tests: idsOf(tests) };
}
