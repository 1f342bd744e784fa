import { groupBy, unique } from '../../../base/collections.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import { usedDirectly } from '../../graph/file-subjects.js';
import { isCallable, type Node, type TestFunction, topOf } from '../../graph/graph.js';
import { mentions } from '../../graph/words.js';
import { linesRun } from '../evidence/branches.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, topicOf } from './draft.js';
import { capitalised, wordingOf } from './test-names.js';

/** A test's name speaks of a branch only if at most this many test functions take it. */
const FEW_TESTS = 3;
const MAX_CASES = 12;

/** One requirement for each hidden test, in its author's words. Never from its body, and not if `told` has it. */
export function requirementFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const specific = linesRun(evidence).filter(
    ({ tests }) => unique(tests.map(functionOfTest)).length <= FEW_TESTS,
  );
  return [...evidence.tests].flatMap(([test, cases]) => {
    const subject = subjectOf(evidence, test);
    const wording = wordingOf(evidence, test, subject);
    const shows = specific
      .filter(({ tests }) => tests.some((each) => cases.includes(each)))
      .map(({ key }) => key);
    // A test of something else, which only passes through the feature, asks nothing of it.
    const isRelevant = shows.length > 0 || evidence.candidate.about.includes(test);
    if (!wording?.isSentence || !isRelevant || told.toLowerCase().includes(wording.text.toLowerCase()))
      return [];
    return { ...about(evidence, subject), text: `${capitalised(wording.text)}.`, tests: cases, shows };
  });
}

/** For tests whose branches nothing else shows: the cases that their names give, though not what must happen. */
export function caseFacts(evidence: FeatureEvidence, unstated: ReadonlySet<TestId>): Draft[] {
  const worded = [...evidence.tests].flatMap(([test, cases]) => {
    const subject = subjectOf(evidence, test);
    const wording = cases.some((each) => unstated.has(each)) && wordingOf(evidence, test, subject);
    return wording && !wording.isSentence && wording.text.includes(' ') ? { ...wording, subject, cases } : [];
  });
  return [...groupBy(worded, ({ subject }) => subject)].map(([subject, group]) => ({
    ...about(evidence, subject),
    text: `Take care with these cases: ${unique(group.map(({ text }) => text))
      .slice(0, MAX_CASES)
      .join('; ')}.`,
    tests: group.flatMap(({ cases }) => cases),
  }));
}

function about(evidence: FeatureEvidence, subject: Node | undefined): Omit<Draft, 'text' | 'tests'> {
  return {
    ...{ kind: 'behaviour', level: 'detail', section: 'behaviour', isListItem: true },
    topic: subject && topicOf(evidence, subject),
    symbols: [(subject ?? evidence.candidate.lead).name],
  };
}

/** The part of the interface that a test is about, where that is beyond doubt. */
export function subjectOf(
  { graph, named, candidate, ownerOf }: FeatureEvidence,
  test: TestFunction,
): Node | undefined {
  const called = (candidate.entryPoints ?? [])
    .filter(({ testsAbout }) => testsAbout.has(test))
    .map(({ node }) => node);
  const ran =
    called.length > 0
      ? called
      : unique(
          named
            .filter((node) => isCallable(node) && test.ran.has(node) && node.visibility !== 'private')
            .map(ownerOf),
        );
  // What the feature calls for itself is not what the test is about.
  const direct = ran.filter((node) =>
    usedDirectly(test).some((link) => candidate.removed.has(link.node) && ownerOf(link.node) === node),
  );
  const used = direct.length > 0 ? direct : ran;
  const words = graph.keywords(test.id.slice(test.file.length));
  const likeness = ({ ownName }: Node): number => {
    const own = graph.keywords(ownName);
    return own.length > 0 && own.every((word) => mentions(words, word)) ? own.length : 0;
  };
  const best = Math.max(0, ...used.map(likeness));
  const alike = used.filter((node) => likeness(node) === best);
  const [only, ...others] = alike.length === 1 ? alike : unique(alike.map(topOf));
  return others.length === 0 && only && named.includes(only) ? only : undefined;
}
