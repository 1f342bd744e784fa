import { unique } from '../../../base/collections.js';
import type { FreshInputs } from '../../../dataset/schema/fresh-inputs.js';
import type { FreshSession } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from './evidence.js';
import { namedHelpers } from './helper-names.js';

/** Each costs every graded attempt a few milliseconds. */
const MAX_INPUTS = 16;
/** Up to this many, a task also takes sessions that tell less. */
const ENOUGH_INPUTS = 8;

/** The sessions that a right solution should answer as the reference does, and that a table of answers cannot. */
export function chooseFreshInputs(evidence: FeatureEvidence, statement: string): FreshInputs | undefined {
  const { observed, tests, coverage, graded } = evidence;
  const functions = new Set([...tests.keys()].map(({ id }) => id));
  const covered = new Set(
    [...coverage].flatMap(([file, byLine]) =>
      [...byLine].flatMap(([line, ranBy]) =>
        graded.some((test) => ranBy.has(test)) ? `${file}:${line}` : [],
      ),
    ),
  );
  const isStated = (code: string): boolean => code.split('\n').every((line) => statement.includes(line));
  const fair = (observed.fresh ?? []).filter(
    ({ test, lines, steps, changed }) =>
      functions.has(test) &&
      lines.every((line) => covered.has(line)) &&
      !changed.every(isStated) &&
      steps.every(({ code }) => namedHelpers(evidence, `\`${code}\``).length === 0),
  );
  const chosen = fair
    .toSorted((a, b) => weakness(a) - weakness(b))
    .filter((session, place) => place < (weakness(session) === 0 ? MAX_INPUTS : ENOUGH_INPUTS));
  if (chosen.length === 0) return undefined;
  return {
    format: 1,
    prelude: unique(chosen.flatMap(({ prelude }) => prelude)),
    inputs: chosen.map(({ steps, answers }) => ({ steps, answers })),
  };
}

/** A table may get an unchanged answer right, and a right solution may differ where no test looks. */
function weakness({ differs, isRebuilt }: FreshSession): number {
  return Number(!differs) + Number(isRebuilt);
}
