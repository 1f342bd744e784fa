import { posix } from 'node:path';
import { sum } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Example } from '../../extractors/seam/study.js';
import { isCallable, type Node } from '../graph/graph.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { isOwnLine } from './evidence/source-notes.js';
import { isDocumented, MAX_PHRASE } from './facts/telling.js';
import type { Additions } from './statement.js';

/** An expected text this long records every accident of the one solution that made it. */
const SNAPSHOT_LENGTH = 300;
const MAX_UNEXPLAINED_LINES = 25;

/** The tests that compare a result with a long text, which a statement never pastes. */
export function snapshotTests({ tests, demandsOf }: FeatureEvidence): TestId[] {
  return [...tests].flatMap(([test, cases]) =>
    demandsOf(test).some(({ kind, value }) => kind === 'expected' && value.length >= SNAPSHOT_LENGTH)
      ? cases
      : [],
  );
}

/** Why the tests demand more than the statement can say, if they do. */
export function findThinness(evidence: FeatureEvidence, additions: Additions): string | undefined {
  const snapshots = snapshotTests(evidence).length;
  if (snapshots > 0) return `${snapshots} of its tests compare with outputs that are too long to state`;
  const { candidate, ownerOf } = evidence;
  if ([...candidate.removed].some((node) => isUnstatedData(evidence, node)))
    return 'its tests rely on a table or a pattern that is too long to state';
  const isExplained = (node: Node): boolean =>
    isDocumented(evidence, node) || additions.described.has(ownerOf(node));
  const unexplained = [...candidate.removed].filter((node) => isCallable(node) && !isExplained(node));
  const lines = sum(unexplained.map((node) => countUnshown(evidence, node, additions.examples)));
  return lines > MAX_UNEXPLAINED_LINES
    ? `its tests run ${lines} lines that have no documentation, no example and no fact`
    : undefined;
}

function isUnstatedData({ required, notes, testsOf }: FeatureEvidence, node: Node): boolean {
  const isLong = notes
    .cluesOf(node)
    .some(({ kind, phrase }) => kind === 'constant' && phrase.length > MAX_PHRASE);
  return isLong && !required.has(node) && testsOf(node).length > 0;
}

function countUnshown(
  { coverage, notes, testsAt }: FeatureEvidence,
  node: Node,
  examples: readonly Example[],
): number {
  const shown = new Set(examples.flatMap(({ lines }) => lines));
  const told = new Set(notes.cluesOf(node).map(({ line }) => line));
  const ran = [...(coverage.get(node.file)?.keys() ?? [])].filter(
    (line) => isOwnLine(node, line) && testsAt(node, line).length > 0,
  );
  return ran.filter((line) => !told.has(line) && !shown.has(`${posix.basename(node.file)}:${line}`)).length;
}
