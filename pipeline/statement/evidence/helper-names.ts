import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { isCallable, type Node, withBases } from '../../graph/graph.js';
import type { FeatureEvidence } from './evidence.js';

type Parts = Pick<FeatureEvidence, 'graph' | 'candidate' | 'required'>;

/** It cannot be everyday English. */
const CODE_WORD = /_|.\p{Lu}/u;

/** The helpers that some text names. An everyday word, such as `parse`, counts only as code. */
export function namedHelpers(evidence: Parts, text: string): string[] {
  const wordsOf = (part: string): string[] => part.match(/[\p{L}\d_]+/gu) ?? [];
  const inCode = (text.match(/`[^`]+`/g) ?? [])
    .map((code) => code.replace(/'[^'\n]*'|"[^"\n]*"/g, ''))
    .flatMap(wordsOf);
  const words = new Set([...inCode, ...wordsOf(text).filter((word) => CODE_WORD.test(word))]);
  return unique(helpersOf(evidence).flatMap(({ ownName }) => (words.has(ownName) ? ownName : [])));
}

/** A helper is often called after the key that asks for it, such as a form's `move_item`, which an example must send. */
export function isAlsoText({ candidate, notes }: FeatureEvidence, name: string): boolean {
  return [...candidate.removed]
    .flatMap(notes.mentionsOf)
    .some(({ kind, value }) => kind === 'text' && value === name);
}

/** The removed definitions whose names the interface does not have. */
const helpersOf = oncePer(({ graph, candidate, required }: Parts): Node[] => {
  const taken = new Set([...required].map(({ ownName }) => ownName));
  // A field is often called after the parameter that fills it.
  const parameters = new Set([...required].flatMap(({ id }) => graph.codebase.internals(id).parameters));
  const isParameter = ({ ownName }: Node): boolean => !ownName.startsWith('_') && parameters.has(ownName);
  const bases = withBases(required);
  const isInherited = ({ holder, visibility }: Node): boolean =>
    holder !== undefined && !required.has(holder) && bases.has(holder) && visibility !== 'private';
  // A form's field is called after a key of the request, and any object may have a `get`.
  const isAnyones = (node: Node): boolean =>
    node.holder !== undefined &&
    node.visibility !== 'private' &&
    !(isCallable(node) && CODE_WORD.test(node.ownName));
  return [...candidate.removed].filter(
    (node) => !taken.has(node.ownName) && !isParameter(node) && !isInherited(node) && !isAnyones(node),
  );
});

const ELIDED_UNION = /\.\.\.( \| \.\.\.)+/g;
const TYPE_VARIABLE = /^_*([A-Z]{1,2}(_co|_contra)?)$/;

/** Puts `...` in place of each private helper that a declaration names, and drops a decorator that is one. A type variable keeps its letters. */
export function withoutHelpers(evidence: FeatureEvidence, code: string): string {
  const names = helpersOf(evidence).flatMap(({ ownName, visibility, holder }) =>
    visibility === 'private' && (holder ? /^_\w+$/ : /^\w+$/).test(ownName) ? ownName : [],
  );
  if (names.length === 0) return code;
  // An ordinary word before a colon is a key or a label.
  const helper = `(?<![\\w'"])(\\w+\\.)*(${names.join('|')})\\b(?!(?<!_\\w*)\\??:)`;
  return code
    .replace(new RegExp(`^ *@${helper}(\\(.*\\))?\\n`, 'gm'), '')
    .replace(new RegExp(`(?<== )${helper}(?=\\.\\w+$)`, 'gm'), (name) => madeBy(evidence, name) ?? name)
    .replace(
      new RegExp(`${helper}(\\([^()]*\\)|\\[[^[\\]]*\\])?`, 'g'),
      (name) => TYPE_VARIABLE.exec(name)?.[1] ?? '...',
    )
    .replace(ELIDED_UNION, '...');
}

/** For `_default = Shop()`, of which the interface offers the methods as functions. */
function madeBy(evidence: FeatureEvidence, name: string): string | undefined {
  const helper = helpersOf(evidence).find(({ ownName }) => ownName === name);
  const [signature = ''] = helper ? evidence.graph.codebase.outline(helper.id).signatures : [];
  return /(?<== )\p{Lu}\w*\(\)$/u.exec(signature)?.[0];
}
