import { unique } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Example } from '../../extractors/seam/observation.js';
import { findViolations } from '../gates/black-box.js';
import { composeStatement, type TaskStatement } from './compose.js';
import { documentedLines, findUnstated, type UnstatedBranch } from './coverage.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { isAlsoText, namedHelpers } from './evidence/helper-names.js';
import { secretsOf } from './evidence/secrets.js';
import { accessFacts } from './facts/access.js';
import { aimFacts } from './facts/aim.js';
import { attributeFacts } from './facts/attributes.js';
import { announcementFacts, promiseFacts } from './facts/changelog.js';
import { collaboratorFacts } from './facts/collaborators.js';
import { failureFacts } from './facts/commands.js';
import { contextFacts } from './facts/context.js';
import { documentationFacts, helperFacts } from './facts/documentation.js';
import type { Draft } from './facts/draft.js';
import { optionFacts } from './facts/entry-points.js';
import { errorFacts, isDocumentedIn, isShownBy } from './facts/errors.js';
import { exampleFileFacts } from './facts/example-files.js';
import { selectExamples } from './facts/example-selection.js';
import { withExamples } from './facts/examples.js';
import { backgroundFacts, pageFinder, purposeFacts, sectionFacts } from './facts/guide.js';
import { openingFacts } from './facts/opening.js';
import { guideOptionFacts, meaningOfSwitch } from './facts/options.js';
import { locationFacts } from './facts/request.js';
import { requirementFacts } from './facts/requirements.js';
import { responseFacts } from './facts/responses.js';
import { shapeFacts } from './facts/shapes.js';
import { signatureFacts } from './facts/signatures.js';
import { templateFacts } from './facts/templates.js';
import { titleOf } from './facts/title.js';
import { guardFacts, twistFacts } from './facts/twists.js';
import { dataFacts, wordingFacts } from './facts/wording.js';
import { inTopics } from './topics.js';

export interface GeneratedStatement extends TaskStatement {
  /** The test functions whose own inputs the examples show. */
  sample: TestId[];
  unstated: UnstatedBranch[];
}

/** Writes a feature's request from its documentation, its tests' names and what was observed. It never reads a body. */
export function writeStatement(evidence: FeatureEvidence, failToPass: readonly TestId[]): GeneratedStatement {
  const secrets = secretsOf(evidence);
  const isOutside = ({ text }: Draft): boolean => findViolations(secrets, text).length === 0;
  const drafts: Draft[] = [];
  const add = (...more: Draft[][]): void => void drafts.push(...more.flat().filter(isOutside));
  const told = (): string => drafts.map(({ text }) => text).join('\n');

  add(openingFacts(evidence), purposeFacts(evidence));
  add(announcementFacts(evidence, told()));
  add(
    aimFacts(evidence, told()),
    accessFacts(evidence, meaningOfSwitch(evidence)),
    locationFacts(evidence),
    backgroundFacts(evidence),
  );
  add(signatureFacts(evidence), documentationFacts(evidence));
  add(sectionFacts(evidence, told()));
  add(guideOptionFacts(evidence, told()));
  add(promiseFacts(evidence, told()));
  add(optionFacts(evidence), shapeFacts(evidence, told()));

  const errors = errorFacts(evidence).filter(isOutside);
  const byErrors = errors.flatMap(({ isVague, shows = [] }) => (isVague ? [] : shows));
  const byDocumentation = documentedLines(evidence, told());
  const isTold = (example: Example): boolean =>
    example.steps === (example.transcript.match(/^Traceback /gm)?.length ?? 1) &&
    !example.given &&
    errors.some((error) => !error.isVague && isShownBy([example], error));
  const isFit = (example: Example): boolean =>
    !isTold(example) &&
    withExamples(evidence, [], [example]).every(
      (draft) =>
        isOutside(draft) && namedHelpers(evidence, draft.text).every((name) => isAlsoText(evidence, name)),
    );
  const examples = selectExamples(evidence, failToPass, { byErrors, byDocumentation }, isFit);

  // Each of the rest adds only what the examples and the facts before it leave out.
  add(responseFacts(evidence, examples), failureFacts(evidence, examples), templateFacts(evidence));
  add(
    collaboratorFacts(evidence, examples),
    errors.filter(({ isVague }) => !isVague),
  );
  const shown = new Set([
    ...byDocumentation,
    ...drafts.flatMap(({ shows = [] }) => shows),
    ...examples.flatMap(({ lines, reveals }) => [...lines, ...reveals]),
  ]);
  const requirements = requirementFacts(evidence, drafts, { examples, shown }).filter(isOutside);
  add(
    errors.filter((error) => error.isVague && !isShownBy(examples, error) && !isDocumentedIn(drafts, error)),
  );
  add(withExamples(evidence, requirements, examples), exampleFileFacts(evidence, examples));
  add(attributeFacts(evidence, told()));
  add(guardFacts(evidence));
  add(dataFacts(evidence, told()));
  add(wordingFacts(evidence, drafts));
  add(twistFacts(evidence, told()));
  add(contextFacts(evidence, told()));
  const unshown = unique(findUnstated(evidence, drafts).map(({ node }) => node));
  add(
    helperFacts(
      evidence,
      unshown.filter((node) => !evidence.required.has(node)),
    ),
  );
  const unstated = findUnstated(evidence, drafts);

  return {
    ...composeStatement(titleOf(evidence), inTopics(evidence, drafts), pageFinder(evidence)),
    sample: unique(examples.flatMap(({ test, isFresh }) => (isFresh ? [] : test))),
    unstated,
  };
}
