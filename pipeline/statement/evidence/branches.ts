import { groupBy } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import type { LineKey } from '../../../extractors/seam/observation.js';
import { isCallable, type Node } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import type { FeatureEvidence } from './evidence.js';
import { isOwnLine } from './source-notes.js';

export interface RunLine {
  key: LineKey;
  node: Node;
  tests: TestId[];
}

/** The lines of the removed functions that graded tests run. */
export const linesRun = oncePer(({ candidate, coverage, testsAt }: FeatureEvidence): readonly RunLine[] =>
  [...candidate.removed]
    .filter(isCallable)
    .sort(bySourceOrder)
    .flatMap((node) =>
      [...(coverage.get(node.file)?.keys() ?? [])]
        .filter((line) => isOwnLine(node, line))
        .sort((a, b) => a - b)
        .map((line) => ({ key: `${node.file}:${line}`, node, tests: testsAt(node, line) })),
    )
    .filter(({ tests }) => tests.length > 0),
);

/** The share of those lines that other tests than these run too. */
export function shareRunWithout(evidence: FeatureEvidence, gone: readonly TestId[]): number {
  const lines = linesRun(evidence);
  const kept = lines.filter(({ tests }) => tests.some((test) => !gone.includes(test)));
  return lines.length > 0 ? kept.length / lines.length : 1;
}

/** Each line with the next of its file that ran. A new pair means that other lines were skipped, as by an `if` with no `else`. */
export function jumpsOf(lines: readonly LineKey[]): string[] {
  const numberOf = (key: LineKey): number => Number(key.slice(key.lastIndexOf(':') + 1));
  return [...groupBy(lines, (key) => key.slice(0, key.lastIndexOf(':'))).values()].flatMap((own) =>
    own
      .sort((a, b) => numberOf(a) - numberOf(b))
      .flatMap((key, place) => (own[place + 1] ? `${key} ${own[place + 1]}` : [])),
  );
}
