import { closure, groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { termsOf } from '../../../extractors/seam/conventions.js';
import type { Mention } from '../../../extractors/seam/study.js';
import { type Node, topOf } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { passagesOf } from '../evidence/passages.js';
import { privateAttributes } from '../evidence/private-names.js';
import { type Draft, detailOn, testsIn } from './draft.js';

const MAX_KEYS = 20;

/** What a signature leaves out: that a function yields, the keywords that it takes, and the parts of what it gives. */
export function shapeFacts(evidence: FeatureEvidence): Draft[] {
  return [...calls(evidence), ...inherited(evidence), ...mappings(evidence), ...privateState(evidence)];
}

function byNode<T extends { at: string }>(
  { nodeAt }: FeatureEvidence,
  observations: readonly T[],
): [Node, T[]][] {
  return [...groupBy(observations, ({ at }) => nodeAt(at))].flatMap(([node, group]): [Node, T[]][] =>
    node ? [[node, group]] : [],
  );
}

function calls(evidence: FeatureEvidence): Draft[] {
  const { candidate, notes, ownerOf } = evidence;
  return byNode(evidence, evidence.seen('call')).flatMap(([node, group]) => {
    const { signatures, documentation } = evidence.graph.codebase.outline(node.id);
    const told = [...signatures, ...documentation.map(({ text }) => text)].join('\n');
    const parts = [...candidate.removed].filter((each) => ownerOf(each) === ownerOf(node));
    const spelt = valuesOf(parts.flatMap(notes.mentionsOf), 'text');
    // Any other keyword is only passed on, or is the caller's own data.
    const keywords = unique(group.flatMap(({ keywords }) => keywords)).filter(
      (name) => spelt.has(name) && !told.includes(name),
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

/** The attributes that the feature sets, that a test or code that stays reads, and that no example in `told` does. */
export function attributeFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const { tests, demandsOf, notes, candidate, named, ownerOf } = evidence;
  // What a function reads of an object that the feature chose to give it is the solver's choice.
  const called = new Set(
    [...candidate.removed].flatMap(({ uses }) => uses.flatMap(({ node }) => (node.holder ? [] : node))),
  );
  const staying = unique([...tests.keys()].flatMap(({ ran }) => [...ran]))
    .filter((node) => !candidate.removed.has(node) && !called.has(node))
    .flatMap(notes.mentionsOf);
  const read = valuesOf([...[...tests.keys()].flatMap(demandsOf), ...staying], 'attribute');
  const made = new Map(byNode(evidence, evidence.seen('object')));
  const known = new Set([...named.map(({ ownName }) => ownName), ...valuesOf(staying, 'stored')]);
  const stored = [...candidate.removed].flatMap((node) => {
    const seen = (made.get(node) ?? []).flatMap(({ attributes }) => attributes);
    const own = evidence.graph.codebase.internals(node.id).attributes;
    return [...valuesOf(notes.mentionsOf(node), 'stored')].flatMap((name) => {
      const values = seen.filter(([each]) => each === name);
      const isGiven = values.length > 0 && values.every(([, given]) => given);
      const isDeclared = named.some((each) => each.holder === node.holder && each.ownName === name);
      const isShown = told.includes(`.${name}\n`);
      const isOwn =
        values.length > 0 ||
        (!known.has(name) && own.includes(name) && topOf(ownerOf(node)).kind === 'class');
      const isNews = read.has(name) && !isDeclared && !isShown && isOwn;
      return isNews ? { name, owner: ownerOf(node), isGiven } : [];
    });
  });
  const firsts = [...groupBy(stored, ({ name, owner }) => `${topOf(owner).id} ${name}`).values()].map(
    (same) => same.find(({ isGiven }) => isGiven) ?? same[0],
  );
  return [...groupBy(firsts, ({ owner, isGiven }) => `${owner.id} ${isGiven}`).values()].map((group) => {
    const [{ owner, isGiven }, second] = group;
    const names = inWords(group.map(({ name }) => codeSpan(name)));
    const noun = attributeNoun(evidence, group.length);
    const text = isGiven
      ? `It keeps ${names} as ${second ? `${noun} of the same names` : `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun} of the same name`}.`
      : `Other code reads its ${noun} ${names}.`;
    return detailOn(evidence, owner, { kind: 'behaviour', text, level: 'fuzzy-3' });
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
    const text = `Its result has the keys ${inWords(keys.map(codeSpan), MAX_KEYS)}.`;
    return detailOn(evidence, node, { kind: 'returns', text, level: 'fuzzy-3', tests: testsIn(group) });
  });
}

/** In a `white-box` task, tests look at attributes that a solution would otherwise be free to name. */
function privateState(evidence: FeatureEvidence): Draft[] {
  const { candidate, notes } = evidence;
  const holderOf = (name: string): Node =>
    [...candidate.removed].find((node) => valuesOf(notes.mentionsOf(node), 'private').has(name)) ??
    candidate.lead;
  return [...groupBy(privateAttributes(evidence), ([name]) => evidence.ownerOf(holderOf(name)))].map(
    ([owner, group]) => {
      const names = inWords(group.map(([name]) => codeSpan(name)));
      const text = `Tests use its private ${attributeNoun(evidence, group.length)} ${names}.`;
      return detailOn(evidence, owner, {
        kind: 'behaviour',
        text,
        tests: unique(group.flatMap(([, tests]) => tests)),
      });
    },
  );
}

function attributeNoun({ graph }: FeatureEvidence, count: number): string {
  return termsOf(graph.codebase.conventions)[count > 1 ? 'attributes' : 'attribute'];
}

function valuesOf(mentions: readonly Mention[], kind: Mention['kind']): Set<string> {
  return new Set(mentions.flatMap((mention) => (mention.kind === kind ? mention.value : [])));
}
