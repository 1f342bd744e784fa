import { unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Fact, SpecLevel } from '../../../dataset/schema/fact.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import type { LineKey } from '../../../extractors/seam/observation.js';
import { pathOf } from '../../graph/entry-points.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';

export type Section = 'request' | 'location' | 'interface' | 'behaviour' | 'errors' | 'context' | 'examples';

/** A fact, with its place in a statement. */
export interface Draft {
  kind: Fact['kind'];
  text: string;
  /** `detail` is stated at `fuzzy-3` or held back until `full`, by turns. */
  level: SpecLevel | 'detail';
  section: Section;
  /** The subheading under which it stands. */
  topic?: string;
  isListItem?: boolean;
  symbols: string[];
  tests: TestId[];
  /** The code's literals that it quotes. */
  quotes?: string[];
  /** A test's own words for its case, which no requirement need repeat. */
  cause?: string;
  /** The reference's lines, and the ids of its choices, whose effect it shows. */
  shows?: readonly LineKey[];
  /** It reads too badly to stand without its example. */
  isOnlyCaption?: boolean;
  /** It is a hidden test's own input and result, which `sample.patch` brings. */
  isSample?: boolean;
}

/** A list item on one definition's behaviour. */
export function detailOn(
  evidence: FeatureEvidence,
  node: Node,
  fact: Pick<Draft, 'kind' | 'text'> & Partial<Draft>,
): Draft {
  const owner = evidence.ownerOf(node);
  const topic = topicOf(evidence, owner);
  return {
    level: 'detail',
    section: 'behaviour',
    topic,
    isListItem: true,
    symbols: [owner.name],
    tests: evidence.testsOf(node),
    ...fact,
    // A quoted message may end the sentence with a full stop of its own.
    text: fact.text.replace(/(?<=[^.`][.!?]`)\.(?= |$)/g, ''),
  };
}

/** A route or a command is known by how it is reached, and anything else by its name. */
export function topicOf({ candidate, graph, named }: FeatureEvidence, node: Node): string {
  const entry = candidate.entryPoints?.find((each) => each.node === node);
  const requests = unique(entry?.registrations.flatMap(({ requests }) => requests) ?? []);
  if (entry?.kind === 'command') return `The ${codeSpan(entry.fullName)} command`;
  if (requests.length > 0 && requests.length <= 2) return inWords(requests.map(codeSpan));
  const paths = unique(requests.map(pathOf));
  if (paths.length === 1) return inWords(paths.map(codeSpan));
  const hasNamesake = named.some(({ name, file }) => name === node.name && file !== node.file);
  return codeSpan(hasNamesake ? `${graph.codebase.outlineFile(node.file).name}.${node.name}` : node.name);
}

/** A member that the language or a base class calls, so that callers know only its class. */
export function isUnseen({ implicit, ownName }: Node): boolean {
  return implicit && ownName.startsWith('_');
}

export function testsIn(observations: readonly { test: TestId }[]): TestId[] {
  return unique(observations.map(({ test }) => test));
}

/** Any text as inline code, on one line. */
export function quoted(text: string): string {
  return codeSpan(
    text.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1).replace('u00', 'x')),
  );
}
