import { usedDirectly } from '../graph/file-subjects.js';
import { type Graph, type Node, withHolders } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import type { Candidate } from './candidate.js';

/** Code is central where less than this share of the tests that reach it are about it. */
const MIN_FOCUS = { narrow: 1 / 3, wide: 3 / 5 };
/** A share of the suite. */
const WIDE_REACH = 1 / 4;
/** Where no more tests than this reach it, one that is about it is enough. */
const FEW_TESTS = 8;

/** Whether most of the tests that reach it are about something else. */
export function isCentral(graph: Graph, { reaching, about }: Pick<Candidate, 'reaching' | 'about'>): boolean {
  if (reaching.length <= FEW_TESTS) return about.length === 0;
  const isWide = reaching.length > WIDE_REACH * graph.tests.size;
  return about.length < (isWide ? MIN_FOCUS.wide : MIN_FOCUS.narrow) * reaching.length;
}

export function isCentralDefinition(graph: Graph, { testsAbout }: Subjects, node: Node): boolean {
  const reaching = [...node.ranBy];
  return (
    reaching.length > FEW_TESTS && isCentral(graph, { reaching, about: [...(testsAbout.get(node) ?? [])] })
  );
}

/** Of the tests that are about it, those that call it themselves. The others may only have a word of its name. */
export function countOwnTests({ about, headline, entryPoints = [] }: Candidate): number {
  const callers = new Set(entryPoints.flatMap(({ testsAbout }) => [...testsAbout]));
  return about.filter(
    (test) =>
      callers.has(test) ||
      usedDirectly(test).some(({ node }) => withHolders(node).some((each) => headline.has(each))),
  ).length;
}
