import { groupBy, largestGroup, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { oncePer } from '../../../base/once-per.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { ownTests } from '../evidence/own-tests.js';
import type { Draft } from './draft.js';
import { headlineOf } from './request.js';

/** A call with an option that switches something on or names a mode. */
const SWITCH = /([\w.]+)\((?:[^()]|\([^()]*\))*?, (\w+)=(True|'[\w-]+')/g;
const MOST = 2 / 3;
const MAX_KEYS = 8;

/** How users meet a feature whose own name they never write. `meaning` is what the guides say of its option. */
export function accessFacts(evidence: FeatureEvidence, meaning: string | undefined): Draft[] {
  const headline = headlineOf(evidence);
  const keys = headline.flatMap((node) => keyOf(evidence, node) ?? []);
  const byKey = [...groupBy(keys, ({ table }) => table)].map(([table, [...own]]) => {
    const names = inWords(unique(own.map(({ key }) => codeSpan(key))), MAX_KEYS);
    return own.length > 1
      ? `Users know them as ${names}, their keys in ${codeSpan(table)}.`
      : `Users know it as ${names}, its key in ${codeSpan(table)}.`;
  });
  const call = switchOf(evidence)?.call;
  const symbols = headline.map(({ name }) => name);
  const explained = meaning ? `, of which the docs say: “${meaning}”` : '.';
  return [...byKey, ...(call ? [`Users reach it through ${codeSpan(call)}${explained}`] : [])].map(
    (text) => ({
      ...{ kind: 'purpose', level: 'fuzzy-1', section: 'request' },
      ...{ text, symbols, tests: [] },
    }),
  );
}

/** The other name under which a table of the workspace offers a definition. */
export function keyOf(
  { workspace }: FeatureEvidence,
  node: Node,
): { key: string; table: string } | undefined {
  if (node.holder || !/^\w+$/.test(node.ownName)) return undefined;
  const row = new RegExp(`^\\s*["']?([\\w-]+)["']?: *(?:\\w+\\.)?${node.ownName},?$`, 'm');
  for (const { node: table } of node.users) {
    if (table.kind !== 'value' || table.role !== 'source') continue;
    const [, key] = row.exec(`${workspace.get(table.file)?.bytes}`) ?? [];
    if (key && key !== node.ownName) return { key, table: table.name };
  }
  return undefined;
}

/** The call and the option by which most of its tests reach the feature, if they do not name it. */
export const switchOf = oncePer((evidence: FeatureEvidence): { call: string; option: string } | undefined => {
  const own = ownTests(evidence.graph, evidence.candidate);
  const examples = evidence.observed.examples.filter(({ test }) => own.has(test));
  const sessions = [...groupBy(examples, ({ test }) => test).values()].map(([{ setUp, transcript }]) =>
    [...setUp, transcript].join('\n'),
  );
  const isNamed = ({ ownName }: Node): boolean => sessions.some((session) => session.includes(ownName));
  if (headlineOf(evidence).some(isNamed)) return undefined;
  const switches = sessions.flatMap((session) =>
    unique(
      [...session.matchAll(SWITCH)].map(([, callee, option, value]) => `${callee}(..., ${option}=${value})`),
    ),
  );
  const [call, uses = []] = largestGroup(switches, (each) => each) ?? [];
  if (!call || uses.length < Math.max(2, MOST * sessions.length)) return undefined;
  return { call, option: /(\w+)=/.exec(call)?.[1] ?? '' };
});
