import { addTo, groupBy, unique } from '../../../base/collections.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import type { Keywords } from '../../graph/words.js';
import { linesRun } from '../evidence/branches.js';
import { checkedChoices, IN_WORDS } from '../evidence/choices.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import {
  checksFeature,
  isAboutFeature,
  isOffTopic,
  isOfOtherCode,
  subjectOf,
} from '../evidence/test-subjects.js';
import { type Draft, topicOf } from './draft.js';
import { capitalised } from './grammar.js';
import { readsAsProse, wordingOf } from './test-names.js';

/** A test's name speaks of a branch only if at most this many test functions take it. */
export const FEW_TESTS = 3;
/** "Flat config is extracted" only names its case. */
const NO_RULE = /^[\w -]+ (is|are) (extracted|parsed|handled|loaded|generated|supported|processed)$/;
const NEW_WORDS = 2;
/** For one definition. */
const ENOUGH = 8;

/**
 * The hidden tests' requirements, in their authors' words. Never from a body, and none that `told` or another has.
 * One that reads badly is given only beside its test's example, or for a branch that is not `shown` otherwise.
 */
export function requirementFacts(
  evidence: FeatureEvidence,
  told: readonly Draft[],
  { examples, shown }: { examples: readonly Example[]; shown: ReadonlySet<string> },
): Draft[] {
  const { graph } = evidence;
  const specific = new Map<TestId, Set<string>>();
  const choices = checkedChoices(evidence).filter(({ kind }) => IN_WORDS.includes(kind));
  for (const { key, tests } of [
    ...linesRun(evidence),
    ...choices.map(({ id, tests }) => ({ key: id, tests })),
  ]) {
    const functions = unique(tests.map(functionOfTest));
    if (functions.length <= FEW_TESTS) for (const test of functions) addTo(specific, test, [key]);
  }
  const all = [...evidence.tests].flatMap(([test, cases]): Draft[] => {
    const subject = subjectOf(evidence, test);
    const wording = wordingOf(evidence, test, subject);
    const shows = [...(specific.get(test.id) ?? [])];
    // A test of something else, which only passes through the feature, asks nothing of it.
    const isNeeded = shows.some((key) => !shown.has(key));
    const isAside = !isAboutFeature(evidence, test) && (!isNeeded || isOfOtherCode(evidence, test));
    if (!wording?.isSentence || isAside || (wording.isFromName && !checksFeature(evidence, test))) return [];
    if (!isNeeded && isOffTopic(evidence, test, wording.text)) return [];
    const isPoor = wording.isFromName
      ? !readsAsProse(wording.text)
      : namesOnlyOtherCode(evidence, wording.text) ||
        !checksFeature(evidence, test) ||
        NO_RULE.test(wording.text);
    const isOnlyCaption = isPoor && !isNeeded;
    if (isOnlyCaption && !examples.some((example) => example.test === test.id)) return [];
    if (told.some(({ cause }) => cause === wording.text)) return [];
    return [
      {
        ...about(evidence, subject),
        text: `${capitalised(wording.text)}.`,
        tests: cases,
        shows,
        isOnlyCaption,
      },
    ];
  });
  const sentences = told
    .filter(({ kind }) => kind !== 'signature')
    .flatMap(({ text }) => text.split(/(?<=\.)\s+/))
    .map((sentence) => new Set(graph.keywords(sentence)));
  return [...groupBy(all, ({ topic }) => topic).values()].flatMap((group) =>
    withoutEchoes(graph.keywords, group, sentences),
  );
}

function namesOnlyOtherCode({ graph, candidate }: FeatureEvidence, sentence: string): boolean {
  const names = new Set((sentence.match(/`[^`]*`/g) ?? []).join().match(/\w+/g));
  const meant = [...graph.nodes.values()].filter(
    ({ role, ownName }) => role === 'source' && names.has(ownName),
  );
  const words = new Set(sentence.match(/\w+/g));
  return meant.length > 0 && ![...candidate.removed].some(({ ownName }) => words.has(ownName));
}

/** Of those that speak of no branch of their own, only a few stay, and each must say something new. */
function withoutEchoes(
  keywords: Keywords,
  requirements: readonly Draft[],
  told: readonly ReadonlySet<string>[],
): Draft[] {
  const said = [...told];
  const kept = new Set<Draft>();
  const isNeeded = ({ shows = [] }: Draft): boolean => shows.length > 0;
  for (const each of requirements.toSorted((a, b) => Number(isNeeded(b)) - Number(isNeeded(a)))) {
    const words = keywords(each.text);
    const news = Math.min(...said.map((known) => words.filter((word) => !known.has(word)).length));
    if (!isNeeded(each) && (news < NEW_WORDS || kept.size >= ENOUGH)) continue;
    kept.add(each);
    said.push(new Set(words));
  }
  return requirements.filter((each) => kept.has(each));
}

function about(evidence: FeatureEvidence, subject: Node | undefined): Omit<Draft, 'text' | 'tests'> {
  return {
    ...{ kind: 'behaviour', level: 'detail', section: 'behaviour', isListItem: true },
    topic: subject && topicOf(evidence, subject),
    symbols: [(subject ?? evidence.candidate.lead).name],
  };
}
