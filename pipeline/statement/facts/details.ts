import { groupBy } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Fact } from '../../../dataset/schema/fact.js';
import type { Clue } from '../../../extractors/seam/study.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { helperHider } from '../evidence/helper-names.js';
import type { SourceNotes } from '../evidence/source-notes.js';
import type { Draft } from './draft.js';
import { tellingClues } from './telling.js';

const KINDS: Record<Clue['kind'], Fact['kind']> = {
  error: 'error',
  assertion: 'error',
  constant: 'literal',
  display: 'returns',
  edge: 'returns',
  decision: 'behaviour',
  attribute: 'behaviour',
  literal: 'literal',
  remark: 'behaviour',
};

const MAX_CONDITIONS = 3;
/** A longer condition on a mere literal would retell the body. */
const MAX_ASIDE = 60;
const KEEPS_ARGUMENT = /^sets `\w+\.(\w+)` to `\1`$/;

/** What the code does that no documentation need say, and that nobody could guess: errors, edge cases, exact texts. */
export function detailFacts(evidence: FeatureEvidence): Draft[] {
  const hide = helperHider(evidence);
  return [...tellingClues(evidence)].flatMap(([node, telling]) => {
    const byUse = groupBy(
      telling,
      ({ phrase, conditions }) => KEEPS_ARGUMENT.test(phrase) && conditions.length === 0,
    );
    const clues = [...keptArguments(byUse.get(true) ?? []), ...(byUse.get(false) ?? [])];
    return clues.map((clue) => toDraft(evidence, node, clue, hide));
  });
}

function isQuoted({ cluesOf }: SourceNotes, { users, ownName }: Node): boolean {
  return users.some(({ node }) =>
    cluesOf(node).some(({ phrase, conditions }) => [phrase, ...conditions].join().includes(ownName)),
  );
}

function keptArguments(clues: readonly Clue[]): Clue[] {
  const [first] = clues;
  const names = inWords(clues.map(({ attribute }) => codeSpan(attribute ?? '')));
  const how = clues.length > 1 ? 'attributes of the same names' : 'an attribute of the same name';
  return first ? [{ ...first, phrase: `keeps ${names} as ${how}` }] : [];
}

function toDraft(
  { ownerOf, testsAt, notes, required }: FeatureEvidence,
  node: Node,
  clue: Clue,
  hide: (text: string) => string,
): Draft {
  const { name } = ownerOf(node);
  const isAside = clue.kind === 'literal' || clue.kind === 'remark';
  const conditions = clue.conditions
    .slice(KINDS[clue.kind] === 'error' ? 0 : -MAX_CONDITIONS)
    .filter(({ length }) => !isAside || length <= MAX_ASIDE);
  const when = conditions.length > 0 ? ` when ${conditions.join(' and ')}` : '';
  const label = hide(codeSpan(node.ownName));
  const isLabelled = clue.kind === 'constant' && label.startsWith('`<') && isQuoted(notes, node);
  // What a helper returns is not what its owner does.
  const phrase = required.has(node)
    ? clue.phrase
    : clue.phrase
        .replace(/^returns /, 'at one step, arrives at ')
        .replace(/^does nothing more/, 'skips a step');
  const predicate = `${hide(phrase + when)}${isLabelled ? `, written ${label} here` : ''}.`;
  const isError = KINDS[clue.kind] === 'error';
  return {
    kind: KINDS[clue.kind],
    text: isError ? `${codeSpan(name)} ${predicate}` : predicate.charAt(0).toUpperCase() + predicate.slice(1),
    level: clue.kind === 'attribute' ? 'fuzzy-3' : 'detail',
    section: isError ? 'errors' : 'behaviour',
    topic: isError ? undefined : codeSpan(name),
    isListItem: true,
    symbols: [name],
    tests: testsAt(node, clue.line),
    quotes: clue.texts,
  };
}
