import { posix } from 'node:path';
import { groupBy, largestGroup, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { oncePer } from '../../../base/once-per.js';
import type { Node } from '../../graph/graph.js';
import { mentions, splitName } from '../../graph/words.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { ownTestsOf } from '../evidence/own-tests.js';
import type { Draft } from './draft.js';
import { headlineOf, pluralOf, purposeFact } from './request.js';

/** A call with an option that switches something on or names a mode. */
const SWITCH = /([\w.]+)\((?:[^()]|\([^()]*\))*?, (\w+)=(True|'[\w-]+')/g;
const MOST = 2 / 3;
const MAX_KEYS = 8;
const MAX_NAMES = 3;

/** How users meet a feature whose own name they never write. `meaning` is what the guides say of its option. */
export function accessFacts(evidence: FeatureEvidence, meaning: string | undefined): Draft[] {
  const headline = headlineOf(evidence);
  const keys = headline.flatMap((node) => {
    const row = keyOf(evidence, node);
    return row ? { ...row, node } : [];
  });
  const byKey = [...groupBy(keys, ({ table }) => table)].map(([table, own]) => {
    const names = inWords(unique(own.map(({ key }) => codeSpan(key))), MAX_KEYS);
    const noun = nounOfRows(table);
    const [they, known] = own.length > 1 ? ['them', noun && pluralOf(noun)] : ['it', noun];
    const who = own.length < headline.length ? inWords(own.map(({ node }) => codeSpan(node.name))) : they;
    return `Users know ${who} as ${known ? `the ${names} ${known}` : `${names}, from ${codeSpan(table)}`}.`;
  });
  const reach = switchOf(evidence);
  const explained = meaning ? `, of which the docs say: “${meaning}”` : '.';
  const bySwitch =
    reach &&
    `Users reach it through ${codeSpan(`${reach.callee}(..., ${reach.option}=${reach.value})`)}${explained}`;
  return [...byKey, ...(bySwitch ? [bySwitch] : [])].map((text) => purposeFact(evidence, text));
}

/** Such as "the map filter" or "the reindent option of format", for a small feature that users know by one name. */
export function nameForUsers(evidence: FeatureEvidence): string | undefined {
  const headline = headlineOf(evidence);
  if (headline.length > MAX_NAMES) return undefined;
  const [row, second] = headline.flatMap((node) => keyOf(evidence, node) ?? []);
  const noun = row && !second && nounOfRows(row.table);
  if (noun) return `the ${row.key} ${noun}`;
  const reach = switchOf(evidence);
  return reach && `the ${reach.option} option of ${reach.callee}`;
}

/** `DEFAULT_FILTERS` holds filters. */
function nounOfRows(table: string): string | undefined {
  return /^([a-z]{3,}[^ies])s$/.exec(splitName(table).at(-1) ?? '')?.[1];
}

/** The other name under which a table of the workspace offers a definition. */
export function keyOf(
  { workspace, graph }: FeatureEvidence,
  node: Node,
): { key: string; table: string } | undefined {
  if (node.holder || !/^\w+$/.test(node.ownName)) return undefined;
  const row = new RegExp(`^\\s*["']?([\\w-]+)["']?: *(?:\\w+\\.)?${node.ownName},?$`, 'm');
  for (const { node: table } of node.users) {
    if (table.kind !== 'value' || table.role !== 'source') continue;
    const text = `${workspace.get(table.file)?.bytes}`;
    const [, key] = row.exec(text) ?? [];
    // Each row of a nested table has it.
    const isField = (name: string): boolean => text.split(new RegExp(`["']${name}["']:`)).length > 2;
    // Elsewhere in the file, such a line declares a parameter.
    const isRow = graph.codebase.internals(table.id).tokens.some((each) => key && each.text.includes(key));
    // A class's attribute may be declared like a row.
    if (key && isRow && key !== node.ownName && key !== table.ownName && !isField(key))
      return { key, table: table.name };
  }
  return undefined;
}

interface Switch {
  callee: string;
  option: string;
  /** `...` where there are several. */
  value: string;
}

/** The call and the option by which most of its tests reach the feature, if they do not name it. */
export const switchOf = oncePer((evidence: FeatureEvidence): Switch | undefined => {
  const own = ownTestsOf(evidence);
  const examples = evidence.observed.examples.filter(({ test }) => own.has(test));
  const sessions = [...groupBy(examples, ({ test }) => test).values()].map(([{ setUp, transcript }]) =>
    [...setUp, transcript].join('\n'),
  );
  const isNamed = ({ ownName }: Node): boolean => sessions.some((session) => session.includes(ownName));
  if (headlineOf(evidence).some(isNamed)) return undefined;
  const uses = sessions.flatMap((session, place) =>
    [...session.matchAll(SWITCH)].map(([, callee = '', option = '', value = '']) => ({
      callee,
      option,
      value,
      place,
    })),
  );
  // An option that is named otherwise switches on something larger, which only uses the feature.
  const words = evidence.graph.keywords(
    headlineOf(evidence)
      .map(({ name, file }) => `${name} ${posix.parse(file).name}`)
      .join(' '),
  );
  const alike = uses.filter(({ option }) =>
    evidence.graph.keywords(option).some((word) => mentions(words, word)),
  );
  const [, most = []] = largestGroup(alike, ({ callee, option }) => `${callee} ${option}`) ?? [];
  const [first] = most;
  if (!first || unique(most.map(({ place }) => place)).length < Math.max(2, MOST * sessions.length))
    return undefined;
  return most.every(({ value }) => value === first.value) ? first : { ...first, value: '...' };
});
