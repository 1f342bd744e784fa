import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Example } from '../../../extractors/seam/observation.js';
import { type Node, topOf } from '../../graph/graph.js';
import type { FeatureEvidence } from './evidence.js';

/** An import only offers a name, and a call within some class's method is out of a reader's sight. */
const OUT_OF_SIGHT = /^(>>> )?(import|from) .*|^(\.\.\. )? {8}.*/gm;

/**
 * The parts of the interface that an example uses itself: by name, or as the route or command that it asks. Any other
 * example only passes through the feature. So does a request to a test's own route, where a session makes the same call.
 */
export function usedIn(evidence: FeatureEvidence, example: Example): Node[] {
  const { entryPoints = [] } = evidence.candidate;
  const isEntry = (node: Node): boolean =>
    entryPoints.some((each) => each.node === node && each.kind !== 'handler');
  const asks = example.steps === 0 || /^```(console|http)$/m.test(example.transcript);
  const named = namedIn(evidence, example).filter(
    (node) => example.steps > 0 || (node.kind !== 'class' && !namedInSessions(evidence).has(node)),
  );
  return runBy(evidence, example).filter((node) => (isEntry(node) ? asks : named.includes(node)));
}

const namedInSessions = oncePer(
  (evidence: FeatureEvidence): Set<Node> =>
    new Set(evidence.observed.examples.flatMap((each) => (each.steps > 0 ? namedIn(evidence, each) : []))),
);

function namedIn(evidence: FeatureEvidence, example: Example): Node[] {
  const code = [...example.setUp, example.given, example.transcript].join('\n').replace(OUT_OF_SIGHT, '');
  const words = new Set(code.match(/[\p{L}\d_$]+/gu));
  return runBy(evidence, example).filter((node) => evidence.required.has(node) && words.has(node.ownName));
}

function runBy(evidence: FeatureEvidence, example: Example): Node[] {
  const owners = ownersOfLines(evidence, example);
  return unique([...owners, ...owners.map(topOf)]);
}

/** For each line that an example runs, the part of the interface that it serves. */
export function ownersOfLines({ nodeAt, ownerOf }: FeatureEvidence, { lines }: Example): Node[] {
  return lines.flatMap((line) => nodeAt(line) ?? []).map(ownerOf);
}
