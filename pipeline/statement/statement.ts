import { unique } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { findViolations } from '../gates/black-box.js';
import { composeStatement, type TaskStatement } from './compose.js';
import { findUnstated, type UnstatedBranch } from './coverage.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { secretsOf } from './evidence/secrets.js';
import { collaboratorFacts } from './facts/collaborators.js';
import { failureFacts } from './facts/commands.js';
import { contextFacts } from './facts/context.js';
import { documentationFacts, helperFacts } from './facts/documentation.js';
import type { Draft } from './facts/draft.js';
import { optionFacts } from './facts/entry-points.js';
import { errorFacts } from './facts/errors.js';
import { chooseExamples, exampleFacts } from './facts/examples.js';
import { readManual } from './facts/manual.js';
import { requestFacts } from './facts/request.js';
import { caseFacts, requirementFacts } from './facts/requirements.js';
import { responseFacts } from './facts/responses.js';
import { shapeFacts } from './facts/shapes.js';
import { signatureFacts } from './facts/signatures.js';
import { templateFacts } from './facts/templates.js';
import { titleOf } from './facts/title.js';
import { twistFacts } from './facts/twists.js';
import { dataFacts, wordingFacts } from './facts/wording.js';

export interface GeneratedStatement extends TaskStatement {
  /** The test functions whose own inputs the examples show. */
  sample: TestId[];
  unstated: UnstatedBranch[];
}

/** Writes a feature's request from its documentation, its tests' names and what was observed. It never reads a body. */
export function writeStatement(evidence: FeatureEvidence, failToPass: readonly TestId[]): GeneratedStatement {
  const manual = readManual(evidence);
  const secrets = secretsOf(evidence);
  const isOutside = ({ text }: Draft): boolean => findViolations(secrets, text).length === 0;
  const drafts: Draft[] = [];
  const add = (...more: Draft[][]): void => void drafts.push(...more.flat().filter(isOutside));
  const told = (): string => drafts.map(({ text }) => text).join('\n');

  add(
    requestFacts(evidence),
    manual.facts,
    signatureFacts(evidence),
    documentationFacts(evidence),
    manual.history,
  );
  add(optionFacts(evidence), shapeFacts(evidence), responseFacts(evidence), failureFacts(evidence));
  add(templateFacts(evidence));
  add(collaboratorFacts(evidence), errorFacts(evidence), contextFacts(evidence));

  // Each of the rest adds only what the facts before it leave out.
  add(requirementFacts(evidence, told()));
  const byErrors = drafts.flatMap(({ kind, shows = [] }) => (kind === 'error' ? shows : []));
  const examples = chooseExamples(evidence, failToPass, byErrors).filter((example) =>
    exampleFacts(evidence, [example]).every(isOutside),
  );
  add(exampleFacts(evidence, examples));
  add(dataFacts(evidence, told()));
  add(wordingFacts(evidence, told()));
  add(twistFacts(evidence, told()));
  const unshown = unique(findUnstated(evidence, drafts).map(({ node }) => node));
  add(
    helperFacts(
      evidence,
      unshown.filter((node) => !evidence.required.has(node)),
    ),
  );
  const unstated = findUnstated(evidence, drafts);
  add(caseFacts(evidence, new Set(unstated.flatMap(({ tests }) => tests))));

  return {
    ...composeStatement(titleOf(evidence), inTopicOrder(evidence, drafts), manual.pageOf),
    sample: unique(examples.flatMap(({ test, isFresh }) => (isFresh ? [] : test))),
    unstated,
  };
}

/** Definitions are told in the source's order, after the requirements that concern no single one. */
function inTopicOrder({ named }: FeatureEvidence, drafts: readonly Draft[]): Draft[] {
  const rank = ({ section, topic, symbols }: Draft): number =>
    section === 'behaviour' && topic ? named.findIndex(({ name }) => name === symbols[0]) : -2;
  return drafts.toSorted((a, b) => rank(a) - rank(b));
}
