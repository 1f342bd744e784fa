import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { usedDirectly } from '../../graph/file-subjects.js';
import { type Graph, isCallable, isCertain, type Node, type TestFunction, topOf } from '../../graph/graph.js';
import { mentions } from '../../graph/words.js';
import type { FeatureEvidence } from './evidence.js';
import { hasOwnTestFile, ownTestsOf } from './own-tests.js';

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

function namesFeature(evidence: FeatureEvidence, test: TestFunction, links = usedDirectly(test)): boolean {
  const { removed, entryPoints = [] } = evidence.candidate;
  return (
    links.some(({ node }) => removed.has(node)) || entryPoints.some(({ testsAbout }) => testsAbout.has(test))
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
function callsFeature(evidence: FeatureEvidence, test: TestFunction): boolean {
  return namesFeature(evidence, test, test.node?.uses ?? []);
}

/** Whether nothing ties some words of a test to the feature: no file, no call, and no word of its names. */
export function isOffTopic(evidence: FeatureEvidence, test: TestFunction, text: string): boolean {
  const { graph, candidate } = evidence;
  if (hasOwnTestFile(evidence)) return false;
  if (test.node?.uses.some((link) => isCertain(link) && candidate.removed.has(link.node))) return false;
  const names = graph.keywords([...candidate.removed].map(({ ownName }) => ownName).join(' '));
  return !graph.keywords(text).some((word) => mentions(names, word));
}

/** Its name has that of a definition which it calls, and which stays. */
export function isOfOtherCode({ graph, candidate }: FeatureEvidence, test: TestFunction): boolean {
  return usedDirectly(test).some(
    ({ node }) => node.role === 'source' && !candidate.removed.has(node) && likeness(graph, test, node) > 0,
  );
}

/** The number of words in a definition's name, if the test's name has them all. */
function likeness({ keywords }: Graph, test: TestFunction, { ownName }: Node): number {
  const [words, own] = [keywords(test.id.slice(test.file.length)), keywords(ownName)];
  return own.every((word) => mentions(words, word)) ? own.length : 0;
}
