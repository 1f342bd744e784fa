// Where the workspace's pages speak of the feature.

import { sum } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Page, pagesOf } from '../evidence/pages.js';
import type { Heading, Paragraph } from '../evidence/paragraphs.js';
import { keyOf, switchOf } from './access.js';
import { headlineOf } from './request.js';

interface Section {
  file: string;
  heading: Heading;
  paragraphs: Paragraph[];
}

/** The part of a guide whose heading is a definition's name. */
export function sectionOn(evidence: FeatureEvidence, node: Node): Section | undefined {
  const key = keyOf(evidence, node)?.key;
  const hasNamesake = [...evidence.graph.nodes.values()].some(
    ({ ownName, role, id }) => role === 'source' && ownName === node.ownName && id !== node.id,
  );
  function isItsOwn({ text }: Heading): boolean {
    const [, mark, owner, name, call] = /^(`?)(?:new |([\w$]*)[.#])?([\w$-]+)(\(.*\))?\1$/.exec(text) ?? [];
    if (name === key && name !== undefined) return true;
    const isCode = Boolean(mark || call || owner) || !/^\p{Ll}+$/u.test(node.ownName);
    const isOfOther = /^\p{Lu}/u.test(owner ?? '') ? owner !== node.holder?.ownName : hasNamesake && !owner;
    return name === node.ownName && isCode && !isOfOther;
  }
  for (const { file, text, paragraphs } of pagesOf(evidence).guides) {
    if (!text.includes(node.ownName) && !(key && text.includes(key))) continue;
    const heading = paragraphs()
      .flatMap(({ headings }) => headings)
      .find(isItsOwn);
    if (heading)
      return { file, heading, paragraphs: paragraphs().filter(({ headings }) => headings.includes(heading)) };
  }
  return undefined;
}

/** Its own names, and those by which users reach it. */
export const namesOfFeature = oncePer((evidence: FeatureEvidence): RegExp[] => {
  const headline = headlineOf(evidence);
  const keys = headline.flatMap((node) => keyOf(evidence, node)?.key ?? []);
  const option = switchOf(evidence)?.option;
  return [
    ...headline.map((node) => patternOf(evidence, node)),
    ...keys.map((key) => new RegExp(`\`\\|?${key}\``, 'g')),
    ...(option ? [new RegExp(`\\b${option}\\b`, 'g')] : []),
  ];
});

export function countMentions(evidence: FeatureEvidence, { text }: Pick<Page, 'text'>): number {
  return sum(namesOfFeature(evidence).map((name) => text.match(name)?.length ?? 0));
}

/** A name that is an everyday word counts only after its class or module. */
function patternOf({ graph }: FeatureEvidence, { id, ownName, holder }: Node): RegExp {
  const spelt = (name: string): string => name.replace(/[^\p{L}\d_]/gu, '.');
  if (!/^\p{Ll}+$/u.test(ownName)) return new RegExp(`\\b${spelt(ownName)}\\b`, 'gu');
  const modules = graph.codebase.outline(id).importPaths.map((path) => path.split('.').at(-2));
  const owners = [...modules, holder?.ownName].flatMap((owner) => (owner ? spelt(owner) : []));
  return new RegExp(`(${owners.join('|')})[.#]${ownName}\\b`, 'gu');
}
