import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { termsOf } from '../../../extractors/seam/conventions.js';
import { isCallable, type Node } from '../../graph/graph.js';
import { findReadAttributes, type ReadAttribute } from '../evidence/attributes.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { privateAttributes } from '../evidence/private-names.js';
import { valuesOf } from '../evidence/source-notes.js';
import { type Draft, detailOn, quoted } from './draft.js';

/** The attributes that others read, and that `told` does not show. */
export function attributeFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const { ownerOf } = evidence;
  const groups = groupBy(
    findReadAttributes(evidence, told),
    ({ node, isGiven }) => `${ownerOf(node).id} ${isGiven}`,
  );
  const open = [...groups.values()].map((group) => {
    const [{ node, isGiven }, second] = group;
    const noun = nounFor(evidence, group.length);
    const kept = second
      ? `${noun} of the same names`
      : `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun} of the same name`;
    // What a function makes has them, and not the function.
    const isOfResult = isCallable(ownerOf(node)) && ownerOf(node).holder !== node.holder && !isGiven;
    const { holder } = ownerOf(node);
    const bearer = isOfResult ? 'What it makes' : holder ? codeSpan(holder.name) : 'It';
    const text = isGiven
      ? `It keeps ${inWords(group.map(({ name }) => codeSpan(name)))} as ${kept}.`
      : `${bearer} has the public ${noun} ${inWords(group.map(withValue))}.`;
    return detailOn(evidence, ownerOf(node), { kind: 'behaviour', text, level: 'fuzzy-3' });
  });
  return [...open, ...privateState(evidence)];
}

function withValue({ name, value }: ReadAttribute): string {
  return value ? `${codeSpan(name)} (such as ${quoted(value)})` : codeSpan(name);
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
      const text = `Tests use its private ${nounFor(evidence, group.length)} ${names}.`;
      return detailOn(evidence, owner, {
        kind: 'behaviour',
        text,
        tests: unique(group.flatMap(([, tests]) => tests)),
      });
    },
  );
}

function nounFor({ graph }: FeatureEvidence, count: number): string {
  return termsOf(graph.codebase.conventions)[count > 1 ? 'attributes' : 'attribute'];
}
