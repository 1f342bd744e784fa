import { groupBy } from '../../../../base/collections.js';
import type { Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { calleeOf, type Feature, hasWord, isOutgoing, replaceIn } from './feature.js';

const KEY = /^([A-Za-z][a-z]{2,}([_-]?[A-Za-z][a-z]+){0,3}|[A-Z]{5,})$/;

/** Gives another word to a key or an option's value that only the feature and its tests have. */
export function keyTwists(feature: Feature): Twist[] {
  const { rest, request } = feature;
  const inTests = groupBy(feature.testTexts.filter(isWholeString), ({ text }) => text);
  const inCode = groupBy(feature.texts.filter(isWholeString), ({ text }) => text);
  const identifiers = groupBy(feature.code('identifier'), ({ text }) => text);
  const testNames = new Set(
    feature
      .tests('identifier')
      .filter(isMemberOrKeyword)
      .map(({ text }) => text),
  );
  const isQuoted = (text: string): boolean => rest.includes(`'${text}'`) || rest.includes(`"${text}"`);

  return [...inTests].flatMap(([from, repeated]): Twist[] => {
    if (!KEY.test(from) || isQuoted(from) || testNames.has(from)) return [];
    const named = identifiers.get(from) ?? [];
    // A key may be written as a field of a schema, or as a keyword of `dict`.
    const fields = hasWord(rest, from) ? [] : named.filter(declaresKey);
    // A key that mirrors an attribute would no longer do so.
    if (fields.length === 0 && named.some(({ node }) => node.field === 'attribute')) return [];
    const sites = [...(inCode.get(from) ?? []), ...(fields.length > 0 ? named : [])];
    const [first] = [...fields, ...sites];
    const to = request.thesaurus
      .otherNames(from)
      .find((name) => !inTests.has(name) && !inCode.has(name) && !identifiers.has(name) && !isQuoted(name));
    if (!first || !to || sites.some(isOutgoing)) return [];
    const isKey = fields.length > 0 || repeated.some(isUsedAsKey);
    const inDocs = replaceIn(feature.documentation, new RegExp(`(?<=['"\`])${from}(?=['"\`])`, 'g'), to);
    // In a guide, a quoted word may be the value wherever it stands. That cannot be told, so it is left as it is.
    const isElsewhere = feature.guides.some(
      (prose) => !feature.documentation.includes(prose) && new RegExp(`['"\`]${from}['"\`]`).test(prose.text),
    );
    if (isElsewhere) return [];
    const edits = [...[...sites, ...repeated].map((site) => site.replace(to)), ...inDocs];
    return [{ kind: isKey ? 'key' : 'option', definition: feature.ownerOf(first).id, from, to, edits }];
  });
}

function isWholeString({ parent }: Site): boolean {
  return parent?.children.length === 3 && parent.parent?.type !== 'concatenated_string';
}

function isMemberOrKeyword({ node, parent }: Site): boolean {
  return node.field === 'attribute' || (node.field === 'name' && parent?.type === 'keyword_argument');
}

function declaresKey(site: Site): boolean {
  const { node, parent } = site;
  if (parent?.type === 'keyword_argument')
    return node.field === 'name' && calleeOf(parent.within('call')) === 'dict';
  return node.field === 'left' && site.scope?.type === 'class_definition';
}

function isUsedAsKey({ parent: string }: Site): boolean {
  return /^(key|subscript)$/.test(string?.node.field ?? '') || calleeOf(string?.parent?.parent) === 'get';
}
