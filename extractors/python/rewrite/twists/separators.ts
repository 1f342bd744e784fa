import { asPattern } from '../../../../base/as-pattern.js';
import { groupBy } from '../../../../base/collections.js';
import type { Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { calleeOf, type Feature, proseOf, replaceIn } from './feature.js';

const OTHER: ReadonlyMap<string, string> = new Map([
  [', ', '; '],
  ['; ', ', '],
  [': ', ' - '],
  [' - ', ': '],
  [' | ', ' / '],
  [' -> ', ' => '],
  ['...', '[...]'],
  ['_', '-'],
  ['-', '_'],
]);

/** Text for people. In any other, such as a query or a header, a separator is not the project's to choose. */
const FOR_PEOPLE =
  /__str__|format|display|render|descri|summar|human|label|title|help|message|text|report|pretty|slug/i;

/** Changes what stands between the parts of a text that the feature writes. */
export function separatorTwists(feature: Feature): Twist[] {
  const separators = feature.texts.filter((site) => OTHER.has(site.text) && isSeparator(feature, site));
  return [...groupBy(separators, (site) => `${feature.ownerOf(site).id} ${site.text}`).values()].flatMap(
    (sites): Twist[] => {
      const [site] = sites;
      const [from, to = ''] = [site.text, OTHER.get(site.text)];
      const body = site.within('parameters')
        ? (site.within('function_definition')?.descendants ?? [])
        : sites;
      const tests = new Set(body.flatMap((each) => [...feature.testsAt(each)]));
      const expected = feature.testTexts.filter(
        (each) => tests.has(feature.ownerOf(each).id) && isExpected(each),
      );
      const inTests = replaceIn(expected.map(proseOf), new RegExp(asPattern(from), 'g'), to);
      // Examples and prose cannot be told apart well enough to rewrite them.
      const own = site.within('function_definition')?.text ?? '';
      if (inTests.length === 0 || own.includes('>>>') || own.includes(`\`${from}\``)) return [];
      const edits = [...sites.map((each) => each.replace(to)), ...inTests];
      return [{ kind: 'separator', definition: feature.ownerOf(site).id, from, to, edits }];
    },
  );
}

function isSeparator(feature: Feature, site: Site): boolean {
  const string = site.parent;
  const isDefault = /default_parameter$/.test(string?.parent?.type ?? '');
  const joins =
    calleeOf(string?.parent?.parent) === 'join' || string?.parts.some(({ type }) => type === 'interpolation');
  const isShown = site.within('raise_statement') || FOR_PEOPLE.test(feature.ownerOf(site).name);
  return isDefault || Boolean(joins && isShown && site.text.length > 1);
}

/** It is one side of a comparison, or a part of one, and no argument of the code under test. */
function isExpected(site: Site): boolean {
  const holder = site.ancestors.find(({ type }) => /^(call|comparison_operator|assignment)$/.test(type));
  if (holder?.type === 'call') return /^(assert\w+|raises)$/.test(calleeOf(holder));
  return holder?.type === 'comparison_operator' || /^expect/.test(holder?.text ?? '');
}
