import { closure, groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { passagesOf } from '../evidence/passages.js';
import { valuesOf } from '../evidence/source-notes.js';
import { type Draft, detailOn, isUnseen, testsIn } from './draft.js';

const MAX_KEYS = 20;

/** What a signature leaves out: that a function yields, the keywords that it takes, and the parts of what it gives. */
export function shapeFacts(evidence: FeatureEvidence, told: string): Draft[] {
  return [...calls(evidence, told), ...inherited(evidence), ...mappings(evidence)];
}

function byNode<T extends { at: string }>(
  { nodeAt }: FeatureEvidence,
  observations: readonly T[],
): [Node, T[]][] {
  return [...groupBy(observations, ({ at }) => nodeAt(at))].flatMap(([node, group]): [Node, T[]][] =>
    node ? [[node, group]] : [],
  );
}

function calls(evidence: FeatureEvidence, explained: string): Draft[] {
  const { candidate, notes, ownerOf } = evidence;
  const refused = new Set(
    evidence.seen('error').flatMap(({ type, test }) => (type === 'TypeError' ? test : [])),
  );
  return byNode(evidence, evidence.seen('call')).flatMap(([node, group]) => {
    const { signatures, documentation } = evidence.graph.codebase.outline(node.id);
    const told = [...signatures, ...documentation.map(({ text }) => text)].join('\n');
    const parts = [...candidate.removed].filter((each) => ownerOf(each) === ownerOf(node));
    const spelt = valuesOf(parts.flatMap(notes.mentionsOf), 'text');
    // Any other keyword is only passed on, or is the caller's own data.
    const keywords = unique(
      group.flatMap(({ keywords, test }) => (refused.has(test) ? [] : keywords)),
    ).filter(
      (name) =>
        spelt.has(name) &&
        !name.startsWith('_') &&
        !told.includes(name) &&
        !new RegExp(`\`${name}(\`:|=)`).test(explained),
    );
    const isGenerator =
      group.some(({ yields }) => yields) && !node.implicit && !/yield|iter|generator|context/i.test(told);
    // A framework passes a command its options, which are declared already.
    if (evidence.candidate.entryPoints?.some((entry) => entry.node === node)) return [];
    const sentences = [
      ...(isGenerator ? ['It is a generator, and yields its results.'] : []),
      ...(keywords.length > 0
        ? [`Callers also pass it ${inWords(keywords.map(codeSpan), MAX_KEYS)} by keyword.`]
        : []),
    ];
    return sentences.map((text) => detailOn(evidence, node, { kind: 'parameter', text, level: 'fuzzy-2' }));
  });
}

/** The public members that a class gets from a base which a solution need not have. */
function inherited(evidence: FeatureEvidence): Draft[] {
  const { named, candidate, required, testsOf } = evidence;
  const basesOf = ({ uses }: Node): Node[] =>
    uses.flatMap(({ kind, node }) =>
      kind === 'inherits' && candidate.removed.has(node) && !required.has(node) ? node : [],
    );
  return named.flatMap((node) => {
    const members = [...closure(basesOf(node), basesOf)]
      .flatMap(({ members }) => members)
      .filter((member) => member.visibility !== 'private' && !member.constructs && testsOf(member).length > 0)
      .filter((member) => !node.members.some(({ ownName }) => ownName === member.ownName));
    if (members.length === 0) return [];
    const items = members.map((member) => {
      const [summary] = passagesOf(evidence, member).filter(({ kind }) => kind === 'text');
      return `  - ${codeSpan(member.ownName)}${summary ? `: ${summary.text.replace(/\s+/g, ' ')}` : ''}`;
    });
    const text = ['It also has these members:', ...unique(items)].join('\n');
    return detailOn(evidence, node, {
      kind: 'behaviour',
      text,
      level: 'fuzzy-2',
      tests: unique(members.flatMap(testsOf)),
    });
  });
}

/** Only keys that the feature spells out. Others came with the input. */
function mappings(evidence: FeatureEvidence): Draft[] {
  const own = valuesOf([...evidence.candidate.removed].flatMap(evidence.notes.mentionsOf), 'text');
  return byNode(evidence, evidence.seen('mapping')).flatMap(([node, group]) => {
    const keys = unique(group.flatMap(({ keys }) => keys)).filter(
      (key) => own.has(key) && group.every(({ keys }) => keys.includes(key)),
    );
    const isEntry = evidence.candidate.entryPoints?.some(
      (entry) => entry.node === node && entry.kind === 'route',
    );
    if (keys.length < 2 || isEntry) return [];
    const who = isUnseen(node) ? `The result of ${codeSpan(node.ownName)}` : 'Its result';
    const isAll = group.every((each) => each.keys.length === keys.length);
    const text = `${who} has the keys ${inWords(keys.map(codeSpan), MAX_KEYS)}${isAll ? '' : ', among others'}.`;
    return detailOn(evidence, node, { kind: 'returns', text, level: 'fuzzy-3', tests: testsIn(group) });
  });
}
