import { unique } from '../../../base/collections.js';
import type { FreshInputs } from '../../../dataset/schema/fresh-inputs.js';
import type { FreshSession } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from './evidence.js';
import { namedHelpers } from './helper-names.js';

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
    .toSorted((a, b) => roomFor(b) - roomFor(a))
    .filter((session, place) => place < roomFor(session));
  if (chosen.length === 0) return undefined;
  return {
    format: 1,
    prelude: unique(chosen.flatMap(({ prelude }) => prelude)),
    inputs: chosen.map(({ steps, answers }) => ({ steps, answers })),
  };
}

/** A session is taken only while the task has fewer than this. Each costs every graded attempt a few milliseconds. */
function roomFor({ differs, isRebuilt, steps }: FreshSession): number {
  // A right solution may differ where no test looks.
  if (differs) return isRebuilt ? 8 : 16;
  // A table may get an unchanged answer right, and all the more an error.
  return steps.some(({ kind }) => kind === 'show') ? 6 : 3;
}
