import { addTo, groupBy, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Example } from '../../../extractors/seam/observation.js';
import { usedDirectly } from '../../graph/file-subjects.js';
import { type Graph, isCallable, isCertain, type Node, type TestFunction, topOf } from '../../graph/graph.js';
import { type Keywords, mentions } from '../../graph/words.js';
import { linesRun } from '../evidence/branches.js';
import { checkedChoices, IN_WORDS } from '../evidence/choices.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { ownTestsOf } from '../evidence/own-tests.js';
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

/** Among the feature's own tests, one may still be named after other code, and more exactly than after the feature. */
export function isAboutFeature(evidence: FeatureEvidence, test: TestFunction): boolean {
  const { graph, candidate } = evidence;
  const spelt = new Set(test.id.slice(test.file.length).match(/\w*\p{Ll}\p{Lu}\w*/gu));
  const fitOf = (node: Node): number =>
    spelt.has(node.ownName) && isCallable(node) ? Infinity : likeness(graph, test, node);
  const staying = [...test.ran].filter((node) => !candidate.removed.has(node));
  const best = (nodes: readonly Node[]): number => Math.max(1, ...nodes.map(fitOf));
  return (
    ownTestsOf(evidence).has(test.id) &&
    best(staying) <= best([...candidate.removed]) &&
    (isNamedByMost(evidence) ? namesFeature(evidence, test) : true)
  );
}

/** Where most of its tests call the feature, one that calls only other code is a test of that. */
const isNamedByMost = oncePer((evidence: FeatureEvidence): boolean => {
  const own = [...evidence.tests.keys()].filter(({ id }) => ownTestsOf(evidence).has(id));
  return 2 * own.filter((test) => namesFeature(evidence, test)).length > own.length;
});

function namesFeature({ candidate }: FeatureEvidence, test: TestFunction): boolean {
  return (
    usedDirectly(test).some(({ node }) => candidate.removed.has(node)) ||
    (candidate.entryPoints ?? []).some(({ testsAbout }) => testsAbout.has(test))
  );
}

/** Where tests call the feature, the name of one that does not is about something else, and would mislead. */
export function checksFeature(evidence: FeatureEvidence, test: TestFunction): boolean {
  return callsFeature(evidence, test) || !isCalledByTests(evidence);
}

const isCalledByTests = oncePer((evidence: FeatureEvidence): boolean =>
  [...evidence.tests.keys()].some((test) => callsFeature(evidence, test)),
);

/** In its own body, and not in what sets it up. */
function callsFeature({ candidate }: FeatureEvidence, test: TestFunction): boolean {
  return (
    (test.node?.uses ?? []).some(({ node }) => candidate.removed.has(node)) ||
    (candidate.entryPoints ?? []).some(({ testsAbout }) => testsAbout.has(test))
  );
}

/** Its name has that of a definition which it calls, and which stays. */
function isOfOtherCode({ graph, candidate }: FeatureEvidence, test: TestFunction): boolean {
  return usedDirectly(test).some(
    ({ node }) => node.role === 'source' && !candidate.removed.has(node) && likeness(graph, test, node) > 0,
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

/** The number of words in a definition's name, if the test's name has them all. */
function likeness({ keywords }: Graph, test: TestFunction, { ownName }: Node): number {
  const [words, own] = [keywords(test.id.slice(test.file.length)), keywords(ownName)];
  return own.every((word) => mentions(words, word)) ? own.length : 0;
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
  const links = usedDirectly(test).filter(
    (link) =>
      candidate.removed.has(link.node) &&
      (isCertain(link) || !hasNamesakeIn(test, link.node, candidate.removed)),
  );
  const direct = ran.filter((node) => links.some((link) => ownerOf(link.node) === node));
  const used = direct.length > 0 ? direct : ran;
  const scores = used.map((node) => likeness(graph, test, node));
  const best = Math.max(0, ...scores);
  const alike = used.filter((_, place) => scores[place] === best);
  // A member that the test neither calls nor is named after only serves its class.
  const isInView =
    called.length > 0 || direct.length > 0 || best > 0 || !alike.every((node) => named.includes(topOf(node)));
  const [only, ...others] = alike.length === 1 && isInView ? alike : unique(alike.map(topOf));
  return others.length === 0 && only && named.includes(only) ? only : undefined;
}

/** `till.close()` may be a call of the `close` that stays. */
function hasNamesakeIn({ ran }: TestFunction, { ownName }: Node, removed: ReadonlySet<Node>): boolean {
  return [...ran].some((node) => node.ownName === ownName && node.role === 'source' && !removed.has(node));
}
