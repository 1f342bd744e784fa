import { groupBy, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Mention } from '../../../extractors/seam/study.js';
import type { Tree } from '../../../tree/tree.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from './evidence.js';

/** A string or number of the removed code that a test spells out too, and that the workspace does not have. */
export interface Demand {
  literal: string;
  tests: TestId[];
  /** Where the removed code has it. */
  places: { node: Node; line: number }[];
}

const MIN_TEXT = 4;
/** A test may quote only a part of a message, if the part is long enough to be no accident. */
const MIN_PART = 8;
const MIN_DIGITS = 3;
/** An expected text this long records every accident of the one solution that made it. */
const SNAPSHOT_LENGTH = 300;

/** The tests that compare a result with a long text, which a statement never pastes. */
export function snapshotTests({ tests, demandsOf }: FeatureEvidence): TestId[] {
  const isSnapshot = ({ kind, value }: Mention): boolean =>
    kind === 'snapshot' || (kind === 'expected' && value.length >= SNAPSHOT_LENGTH);
  return [...tests].flatMap(([test, cases]) => (demandsOf(test).some(isSnapshot) ? cases : []));
}

export function findDemands(evidence: FeatureEvidence): Demand[] {
  return findSharedLiterals(evidence).filter(({ literal }) => !isKnown(evidence.workspace, literal));
}

/** The same, whether or not the workspace has them. */
export const findSharedLiterals = oncePer((evidence: FeatureEvidence): Demand[] => {
  const { graph, candidate, notes, tests, demandsOf, testsOf } = evidence;
  // Many tests spell out the same texts, and each is compared once.
  const spelt = groupBy(
    [...tests].flatMap(([test, cases]) =>
      demandsOf(test).flatMap((mention) =>
        isLiteral(mention) || mayBeKey(mention) ? { mention, test, cases } : [],
      ),
    ),
    ({ mention }) => `${mention.kind} ${mention.value}`,
  );
  const { placeholder } = graph.codebase.conventions;
  const found = [...candidate.removed].flatMap((node) => {
    // A literal may stand on a later line of its statement, so the whole definition counts.
    const reaching = new Set(testsOf(node).map(functionOfTest));
    const inReach = [...spelt.values()]
      .map((uses) => uses.filter(({ test }) => reaching.has(test.id)))
      .flatMap((uses) => (uses[0] ? { mention: uses[0].mention, uses } : []));
    return notes
      .mentionsOf(node)
      .filter(isLiteral)
      .flatMap((own) =>
        inReach.flatMap(({ mention, uses }) => {
          const literal = overlap(own, mention, placeholder);
          return literal === undefined ? [] : { literal, uses, node, line: own.line };
        }),
      );
  });
  return [...groupBy(found, ({ literal }) => literal)].map(([literal, group]) => ({
    literal,
    places: group,
    tests: unique(group.flatMap(({ uses }) => uses.map(({ cases }) => cases))).flat(),
  }));
});

function isLiteral({ kind }: Mention): boolean {
  return kind === 'text' || kind === 'number';
}

/** The code may set an attribute by its name, as `extra` does for a log record. */
function mayBeKey({ kind, value }: Mention): boolean {
  return kind === 'attribute' && /^[a-z\d]+(_[a-z\d]+)+$/.test(value);
}

/** The part of the code's literal that a test repeats. */
function overlap(own: Mention, spelt: Mention, placeholder: RegExp): string | undefined {
  if (spelt.kind === 'attribute') return own.value === spelt.value ? own.value : undefined;
  if (own.kind !== spelt.kind) return undefined;
  if (own.kind === 'number')
    return own.value === spelt.value && own.value.length >= MIN_DIGITS ? own.value : undefined;
  const [known, demanded] = [own.value.trim(), spelt.value.trim()];
  if (demanded.length >= MIN_PART && known.includes(demanded)) return demanded;
  // A template's fields are filled in by the time a test sees it.
  const pieces = known.split(placeholder).map((piece) => piece.trim());
  return pieces.find((piece) => piece.length >= MIN_TEXT && demanded.includes(piece));
}

export function isKnown(workspace: Tree, literal: string): boolean {
  for (const { bytes } of workspace.values()) if (bytes.includes(literal)) return true;
  return false;
}
