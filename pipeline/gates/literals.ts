import { groupBy, unique } from '../../base/collections.js';
import type { Gate } from '../../dataset/schema/task.js';
import type { Mention } from '../../extractors/seam/study.js';
import { functionOfTest, type TestId } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import type { FeatureEvidence } from '../statement/evidence/evidence.js';

/** A string or number of the removed code that a test spells out too, and that the workspace does not have. */
export interface Demand {
  literal: string;
  tests: TestId[];
}

const MIN_TEXT = 4;
/** A test may quote only a part of a message, if the part is long enough to be no accident. */
const MIN_PART = 8;
const MIN_DIGITS = 3;

export function findDemands({
  candidate,
  notes,
  tests,
  demandsOf,
  testsOf,
  workspace,
}: FeatureEvidence): Demand[] {
  const found = [...candidate.removed].flatMap((node) =>
    notes.mentionsOf(node).flatMap((mention) => {
      // A literal may stand on a later line of its statement, so the whole definition counts.
      const reaching = new Set(testsOf(node).map(functionOfTest));
      return [...tests]
        .filter(([test]) => reaching.has(test.id))
        .flatMap(([test, cases]) =>
          unique(demandsOf(test).flatMap((spelt) => overlap(mention, spelt) ?? [])).map((literal) => ({
            literal,
            cases,
          })),
        );
    }),
  );
  return [...groupBy(found, ({ literal }) => literal)]
    .filter(([literal]) => !isKnown(workspace, literal))
    .map(([literal, group]) => ({ literal, tests: unique(group.flatMap(({ cases }) => cases)) }));
}

export function isStated(statement: string, literal: string): boolean {
  return plainRuns(literal).every((run) => statement.includes(run));
}

export function judgeLiterals(literals: readonly string[], statement: string): Gate {
  const missing = literals.filter((literal) => !isStated(statement, literal));
  return missing.length > 0
    ? {
        status: 'failed',
        summary: `the statement omits ${JSON.stringify(missing[0])}, which a test demands`,
        missing,
      }
    : {
        status: 'passed',
        summary: `the statement gives all ${literals.length} literals that only the removed code and the tests have`,
        literals,
      };
}

/** The part of the code's literal that a test repeats. */
function overlap(own: Mention, spelt: Mention): string | undefined {
  if (own.kind !== spelt.kind) return undefined;
  if (own.kind === 'number')
    return own.value === spelt.value && own.value.length >= MIN_DIGITS ? own.value : undefined;
  if (own.kind !== 'text') return undefined;
  const [known, demanded] = [own.value.trim(), spelt.value.trim()];
  if (demanded.length >= MIN_PART && known.includes(demanded)) return demanded;
  // A template's fields are filled in by the time a test sees it.
  const pieces = known.split(/\{[^{}]*\}|%(?:\(\w+\))?[a-z]/).map((piece) => piece.trim());
  return pieces.find((piece) => piece.length >= MIN_TEXT && demanded.includes(piece));
}

/** The stretches that read the same however a text is quoted and escaped. */
function plainRuns(literal: string): string[] {
  return literal.split(/[\\'"{}\p{C}\p{Z}]+/u).filter(Boolean);
}

function isKnown(workspace: Tree, literal: string): boolean {
  for (const { bytes } of workspace.values()) if (bytes.includes(literal)) return true;
  return false;
}
