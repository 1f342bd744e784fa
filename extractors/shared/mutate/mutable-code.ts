import { isUtf8 } from 'node:buffer';
import type { TreeFile } from '../../../tree/tree.js';
import type { CodeStep, MutableCode, MutationKind } from '../../seam/mutation.js';
import type { SourceText, Splice } from '../edit/source-text.js';

export interface Replacement extends Splice {
  kind: MutationKind;
}

export interface FoundStep {
  step: CodeStep;
  changes: Replacement[];
}

const DIFF_CONTEXT = 3;

export function mutableCode(
  { bytes, mode }: TreeFile,
  source: SourceText,
  found: readonly FoundStep[],
): MutableCode {
  // A survivor's diff is stored as text, so it cannot quote bytes of another encoding.
  const quotable = isUtf8(bytes) ? found : found.filter(({ step }) => isAsciiAround(step, source));
  return {
    steps: found.map(({ step }) => step),
    mutations: quotable.flatMap(({ step, changes }) =>
      changes.map((change) => ({
        kind: change.kind,
        line: source.rowAt(change.start) + 1,
        step,
        apply: () => ({ bytes: source.edited([change]), mode }),
      })),
    ),
  };
}

function isAsciiAround({ lines: [first, last] }: CodeStep, source: SourceText): boolean {
  const rows = source.rows(Math.max(0, first - 1 - DIFF_CONTEXT), last - 1 + DIFF_CONTEXT);
  return !/\P{ASCII}/u.test(source.slice(rows));
}
