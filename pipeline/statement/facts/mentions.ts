// Where the workspace's pages speak of the feature.

import { asPattern } from '../../../base/as-pattern.js';
import { sum } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Page, pagesOf } from '../evidence/pages.js';
import type { Heading, Paragraph } from '../evidence/paragraphs.js';
import { keyOf, switchOf } from './access.js';
import { headlineOf } from './request.js';

const PART = /^(options|parameters|arguments|returns?( values?)?|errors|notes?|description|behaviou?r)\W*$/i;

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
  const owners = ownersOf(evidence, node).map((owner) => owner.toLowerCase());
  function isItsOwn({ text }: Heading): boolean {
    const [, mark, owner, name, call] = /^(`?)(?:new |([\w$]*)[.#])?([\w$-]+)(\(.*\))?\1$/.exec(text) ?? [];
    if (name === key && name !== undefined) return true;
    const isCode = Boolean(mark || call || owner) || !/^\p{Ll}+$/u.test(node.ownName);
    const isItsOwner = owner !== undefined && owners.includes(owner.toLowerCase());
    // An owner in lower case may be any variable.
    const isOfOther = !isItsOwner && (hasNamesake || /^\p{Lu}/u.test(owner ?? ''));
    return name === node.ownName && isCode && !isOfOther;
  }
  for (const { file, text, paragraphs } of pagesOf(evidence).guides) {
    if (!text.includes(node.ownName) && !(key && text.includes(key))) continue;
    const heading = paragraphs()
      .flatMap(({ headings }) => headings)
      .find(isItsOwn);
    if (!heading) continue;
    // Other subsections may be about its members, or about anything at all.
    const isPart = (inner: Heading): boolean => isItsOwn(inner) || PART.test(inner.text);
    const own = paragraphs().filter(
      ({ headings }) => headings.includes(heading) && headings.slice(headings.indexOf(heading)).every(isPart),
    );
    return { file, heading, paragraphs: own };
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

/** A name that is an everyday word counts only after its class or module. One with a capital may just open a sentence. */
function patternOf(evidence: FeatureEvidence, node: Node): RegExp {
  const lead = /^\p{Ll}+$/u.test(node.ownName)
    ? `(${ownersOf(evidence, node).map(asPattern).join('|')})[.#]`
    : /^\p{Lu}\p{Ll}+$/u.test(node.ownName)
      ? '(?<=[^\\w$])(?<![.!?] )'
      : '(?<![\\w$])';
  return new RegExp(`${lead}${asPattern(node.ownName)}(?![\\w$])`, 'gu');
}

/** Its class and its modules. */
function ownersOf({ graph }: FeatureEvidence, { id, name }: Node): string[] {
  return [name, ...graph.codebase.outline(id).importPaths].flatMap((path) => path.split('.').at(-2) ?? []);
}
