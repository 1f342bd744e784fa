import { groupBy, unique } from '../../../base/collections.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import { type Node, topOf } from '../../graph/graph.js';
import type { FeatureEvidence } from './evidence.js';
import { valuesOf } from './source-notes.js';

export interface ReadAttribute {
  name: string;
  /** The definition that sets it. */
  node: Node;
  /** It was seen to hold the argument of the same name. */
  isGiven: boolean;
  /** The same, or else there is such a parameter, where no object was seen. */
  isArgument: boolean;
  /** One that it had in a new object, if that shows what it holds. */
  value: string | undefined;
  /** The tests that read it themselves. None if code that stays reads it too, and so shows its use. */
  readers: TestId[];
}

const TELLS_NOTHING = /^(None|null|undefined|\W*|.*….*)$/;

/** The attributes that the feature sets, that a test or code that stays reads, and that no example in `told` does. */
export function findReadAttributes(evidence: FeatureEvidence, told: string): ReadAttribute[] {
  const { graph, tests, demandsOf, notes, candidate, named, ownerOf, nodeAt, testsOf } = evidence;
  // What a function reads of an object that the feature chose to give it is the solver's choice.
  const called = new Set(
    [...candidate.removed].flatMap(({ uses }) => uses.flatMap(({ node }) => (node.holder ? [] : node))),
  );
  const staying = unique([...tests.keys()].flatMap(({ ran }) => [...ran]))
    .filter((node) => !candidate.removed.has(node) && !called.has(node))
    .flatMap(notes.mentionsOf);
  const storedElsewhere = valuesOf(staying, 'stored');
  // Code that stores a name reads its own attribute.
  const readByCode = [...valuesOf(staying, 'attribute')].filter((name) => !storedElsewhere.has(name));
  const readByTests = [...tests].map(([test, cases]) => ({
    names: valuesOf(demandsOf(test), 'attribute'),
    cases,
  }));
  const made = groupBy(evidence.seen('object'), ({ at }) => nodeAt(at));
  const known = new Set([...named.map(({ ownName }) => ownName), ...storedElsewhere]);

  const isShown = (name: string): boolean => ['\n', ';'].some((end) => told.includes(`.${name}${end}`));

  const all = [...candidate.removed].flatMap((node) => {
    const seen = (made.get(node) ?? []).flatMap(({ attributes }) => attributes);
    const { attributes: own, parameters } = graph.codebase.internals(node.id);
    return [...valuesOf(notes.mentionsOf(node), 'stored')].flatMap((name): ReadAttribute | [] => {
      const values = seen.filter(([each]) => each === name);
      const isDeclared = named.some((each) => each.holder === node.holder && each.ownName === name);
      const isOwn =
        values.length > 0 ||
        (!known.has(name) && own.includes(name) && topOf(ownerOf(node)).kind === 'class');
      if (!isOwn || isDeclared || isShown(name)) return [];
      const readers = readByTests
        .flatMap(({ names, cases }) => (names.has(name) ? cases : []))
        .filter((test) => testsOf(node).includes(test));
      const isReadByCode = readByCode.includes(name);
      if (readers.length === 0 && !isReadByCode) return [];
      return {
        ...{ name, node, readers: isReadByCode ? [] : readers },
        isGiven: values.length > 0 && values.every(([, given]) => given),
        isArgument: values.length > 0 ? values.every(([, given]) => given) : parameters.includes(name),
        value: values.flatMap(([, , shown]) => shown ?? []).find((shown) => !TELLS_NOTHING.test(shown)),
      };
    });
  });
  return [...groupBy(all, ({ name, node }) => `${topOf(ownerOf(node)).id} ${name}`).values()].map(
    (same) => same.find(({ isGiven }) => isGiven) ?? same[0],
  );
}
