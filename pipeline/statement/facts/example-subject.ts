import { groupBy, unique } from '../../../base/collections.js';
import type { Example } from '../../../extractors/seam/observation.js';
import { type Node, topOf, withBases, withHolders } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { ownersOfLines, usedIn } from '../evidence/example-uses.js';
import { passagesOf } from '../evidence/passages.js';
import { subjectOf } from '../evidence/test-subjects.js';

/** The definition under which an example stands. `others` are the examples from other tests. */
export function subjectOfExample(
  evidence: FeatureEvidence,
  example: Example,
  others: readonly Example[],
): Node {
  const subject = orSubclass(evidence, subjectByTest(evidence, example), example);
  return orDistinctive(evidence, subject, example, others);
}

/**
 * An example shows the one definition that it alone runs, if it names that, or if that is a member with a description.
 * Nor does it stand under what it only passes through.
 */
function orDistinctive(
  evidence: FeatureEvidence,
  subject: Node,
  example: Example,
  others: readonly Example[],
): Node {
  const { required } = evidence;
  const ownersIn = (each: Example): Node[] => unique(ownersOfLines(evidence, each));
  const [common, used] = [others.flatMap(ownersIn), usedIn(evidence, example)];
  const isDescribed = (node: Node): boolean =>
    node.holder === subject && node.implicit && passagesOf(evidence, node).length > 1;
  const [only, other] = ownersIn(example).filter(
    (node) => required.has(node) && !common.includes(node) && (used.includes(node) || isDescribed(node)),
  );
  if (only && !other && others.length > 0) return only;
  const isUsed = used.some((node) => topOf(node) === topOf(subject));
  return isUsed ? subject : (used.find(({ holder }) => !holder) ?? subject);
}

/** What its test is about, or else the definition of which it runs most. */
function subjectByTest(evidence: FeatureEvidence, example: Example): Node {
  const { graph, candidate, required } = evidence;
  const { test, steps, transcript } = example;
  const owners = ownersOfLines(evidence, example);
  // One request or command line is about what answers it, whatever its test goes on to do.
  const ran = example.lines.flatMap((line) => withHolders(evidence.nodeAt(line)));
  const [entry, other] = (candidate.entryPoints ?? []).filter(({ node }) => ran.includes(node));
  if (steps === 0 && entry && !other) return entry.node;
  const source = graph.tests.get(test);
  const subject = source && subjectOf(evidence, source);
  // An example that never names a member shows its class at work.
  const isInside = (node: Node): boolean => required.has(topOf(node)) && !transcript.includes(node.ownName);
  if (steps > 0 && subject && owners.some((owner) => owner === subject || topOf(owner) === subject))
    return isInside(subject) ? topOf(subject) : subject;
  const [[busiest = candidate.lead] = []] = [...groupBy(owners, (owner) => owner).values()].sort(
    (a, b) => b.length - a.length,
  );
  const holder = steps === 0 ? topOf(busiest) : (subject ?? topOf(busiest));
  if (!required.has(holder)) return busiest;
  return isInside(holder) ? topOf(holder) : holder;
}

/** An example shows the one subclass that it runs, though most of its lines may be those of the base. */
function orSubclass({ nodeAt, required }: FeatureEvidence, subject: Node, { lines }: Example): Node {
  const classes = unique(lines.flatMap((line) => nodeAt(line) ?? []).map(topOf));
  const [only, other] = classes.filter((each) => each !== subject && withBases([each]).has(subject));
  return only && !other && required.has(only) ? only : subject;
}
