import { groupBy } from '../../../../base/collections.js';
import type { Twist } from '../../../seam/rewriter.js';
import { isReserved } from '../../settings/reserved-names.js';
import type { Site } from '../../syntax/parsed-file.js';
import { argumentsOf, calleeOf, type Feature, hasWord, replaceIn } from './feature.js';

/** Neither of a pair is a subclass of the other. */
const OTHER_TYPE: Readonly<Record<string, string>> = {
  AssertionError: 'ValueError',
  AttributeError: 'TypeError',
  IndexError: 'ValueError',
  KeyError: 'ValueError',
  LookupError: 'ValueError',
  NotImplementedError: 'TypeError',
  OverflowError: 'ValueError',
  RuntimeError: 'ValueError',
  TypeError: 'ValueError',
  ValueError: 'RuntimeError',
};

/** The calls with which tests say that an error must be raised. */
export function expectedErrors(feature: Feature): Site[] {
  return feature.tests('call').filter((call) => /^(raises|assertRaises(Regex)?)$/.test(calleeOf(call)));
}

/** Raises another of the built-in errors, wherever the feature raises this one. */
export function errorTwists(feature: Feature): Twist[] {
  const types = feature
    .code('raise_statement')
    .flatMap(({ parts: [raised] }) => raised?.field('function') ?? raised ?? []);
  return [...groupBy(types, ({ text }) => text)].flatMap(([from, sites]): Twist[] => {
    const to = Object.hasOwn(OTHER_TYPE, from) ? OTHER_TYPE[from] : undefined;
    const owners = sites.map((site) => feature.ownerOf(site));
    const isCaught = (code: string): boolean => new RegExp(`except\\b.*\\b${from}\\b`).test(code);
    // The language decides what a mapping or a sequence raises.
    const isImposed = ({ name, parent }: (typeof owners)[number]): boolean => {
      const own = name.split('.').at(-1) ?? name;
      return Boolean(parent) && !/^(_(?!_)|__(init|call|new|post_init)__)/.test(own) && isReserved(own, true);
    };
    const isNeeded =
      feature
        .code('except_clause')
        .some(
          ({ parts }) =>
            hasWord(parts[0]?.text ?? '', from) &&
            parts.length > 1 &&
            !/\braise\b/.test(parts.at(-1)?.text ?? ''),
        ) || owners.some((owner) => isImposed(owner) || feature.callersOf(owner).some(isCaught));
    const tested = sites.find((site) => feature.testsAt(site).size > 0);
    if (!to || !tested || isNeeded) return [];

    const tests = new Set(sites.flatMap((site) => [...feature.testsAt(site)]));
    const inTests = [
      ...expectedErrors(feature).flatMap((call) => argumentsOf(call)[0] ?? []),
      ...feature.tests('except_clause').flatMap(({ parts }) => parts[0]?.parts[0] ?? parts[0] ?? []),
    ].filter((site) => site.text === from && tests.has(feature.ownerOf(site).id));
    const inDocs = replaceIn(feature.documentation, new RegExp(`\\b${from}\\b`, 'g'), to);
    const articles = replaceIn(
      feature.documentation,
      new RegExp(`(?<=\\b[Aa])n(?=\\s+[\\w:]*\`*${from}\\b)`, 'g'),
      '',
    );
    const edits = [...[...sites, ...inTests].map((site) => site.replace(to)), ...inDocs, ...articles];
    return inTests.length > 0
      ? [{ kind: 'error', definition: feature.ownerOf(tested).id, from, to, edits }]
      : [];
  });
}
