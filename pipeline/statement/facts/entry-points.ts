import { closure, unique } from '../../../base/collections.js';
import { codeBlock, codeSpan, inWords } from '../../../base/markdown.js';
import type { Registration } from '../../../extractors/seam/codebase.js';
import { type EntryPoint, isRequested, pathOf } from '../../graph/entry-points.js';
import { isCallable, type Node } from '../../graph/graph.js';
import type { Candidate } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { type Draft, detailOn } from './draft.js';

const NAMES_IN_TITLE = 3;
const MAX_REQUESTS = 2;

/** Such as "the /users routes", if a route or a command leads the feature. */
export function nameEntryPoints(evidence: FeatureEvidence): string | undefined {
  const asked = askedFor(evidence);
  const { topic } = evidence.candidate.anchor;
  if (!asked[0]) return undefined;
  const names = unique(asked.map(shortName));
  const isListed =
    (!topic || topic.isPartial || asked[0].kind === 'command') && names.length <= NAMES_IN_TITLE;
  const stem = commonPath(asked.flatMap(requestsOf));
  const shared = topic && !stem.includes(topic.name) ? topic.name : stem || evidence.candidate.name;
  const noun = `${asked[0].kind}${asked.length > 1 ? 's' : ''}`;
  // "The following routes" would mean something else.
  if (!isListed && /^\p{Ll}+ing$/u.test(shared)) return `the ${noun} for ${shared}`;
  return `the ${isListed ? inWords(names) : shared} ${noun}`;
}

/** Such as "the routes `GET /users` and `POST /users`". */
export function listEntryPoints(evidence: FeatureEvidence): string | undefined {
  const asked = askedFor(evidence);
  const names = unique(
    asked.flatMap((entry) => (entry.kind === 'route' ? namesOfRoute(entry) : entry.fullName)),
  );
  return asked[0] && `the ${asked[0].kind}${names.length > 1 ? 's' : ''} ${inWords(names.map(codeSpan))}`;
}

function askedFor({ candidate }: FeatureEvidence): EntryPoint[] {
  const { lead, headline, entryPoints = [] } = candidate;
  const first = entryPoints.find(({ node }) => node === lead) ?? entryServed(candidate);
  if (!first || first.kind === 'handler' || first.kind === 'router') return [];
  return entryPoints.filter(({ node, kind }) => headline.has(node) && kind === first.kind);
}

/** A form or a service may be larger than the route that it serves, and is still not what is asked for. */
function entryServed({ headline, removed, entryPoints = [] }: Candidate): EntryPoint | undefined {
  const entries = entryPoints.filter((entry) => isRequested(entry) && headline.has(entry.node));
  const below = closure(
    entries.map(({ node }) => node),
    ({ uses, members }) => [...members, ...uses.map(({ node }) => node)].filter((node) => removed.has(node)),
  );
  const servesOnlyThem = (node: Node): boolean =>
    below.has(node) &&
    (entries.some((entry) => entry.node === node) ||
      node.users.every((link) => link.node.role === 'test' || removed.has(link.node)));
  return [...headline].every(servesOnlyThem) ? entries[0] : undefined;
}

function requestsOf({ registrations }: EntryPoint): string[] {
  return unique(registrations.flatMap(({ requests }) => requests));
}

/** Its requests, or only its path if it takes many methods. */
function namesOfRoute(entry: EntryPoint): string[] {
  const requests = requestsOf(entry);
  const paths = unique(requests.map(pathOf));
  return requests.length > MAX_REQUESTS && paths.length === 1 ? paths : requests;
}

function commonPath(requests: readonly string[]): string {
  const [first = [], ...others] = requests.map((request) => pathOf(request).split('/'));
  const end = first.findIndex((part, index) => others.some((other) => other[index] !== part));
  return first.slice(0, end < 0 ? undefined : end).join('/');
}

/** A route by its first request, less the method if it has several. */
function shortName(entry: EntryPoint): string {
  const [first, ...others] = requestsOf(entry);
  if (entry.kind !== 'route' || first === undefined) return entry.fullName;
  return others.length > 0 ? pathOf(first) : first;
}

/** Tests name no code of a route or a command, so all that they rely on is how it is reached. */
export function tellHowReached(evidence: FeatureEvidence, node: Node): string[] {
  const entry = evidence.candidate.entryPoints?.find((each) => each.node === node);
  if (!entry) return [];
  // A decorator in the signature says it.
  const isDecorated = entry.registrations.every(({ code, entry }) => code !== undefined && !entry);
  const isTold = isDecorated && askedFor(evidence).includes(entry);
  const requests = isTold && entry.kind === 'route' ? [] : requestsOf(entry).map(codeSpan);
  return [
    ...(entry.kind === 'command' && entry.fullName !== node.name && !isTold
      ? [`${codeSpan(node.name)} is run as the command ${codeSpan(entry.fullName)}.`]
      : []),
    ...(requests.length > 0 ? [`${codeSpan(node.name)} answers ${inWords(requests)}.`] : []),
    ...entry.registrations.flatMap((each) => tellRegistration(evidence, node, each, requests.length > 0)),
  ];
}

function tellRegistration(
  { graph, candidate }: FeatureEvidence,
  node: Node,
  { code, entry, file }: Registration,
  isReachTold: boolean,
): string[] {
  // A decorator is in the signature.
  if (code === undefined || !entry) return [];
  // Indented, so that the block stays in its list item.
  const block = `:\n\n${codeBlock(code, graph.codebase.conventions.codeFence).replace(/^/gm, '  ')}\n\n `;
  const shown = code.includes('\n') ? block : ` ${codeSpan(code)}.`;
  const holder = graph.nodes.get(entry.holder);
  const place = `${holder && holder.kind !== 'statement' ? `${codeSpan(holder.name)} in ` : ''}${codeSpan(file)}`;
  const isGone = candidate.unregistered?.has(entry.id) || (holder && candidate.removed.has(holder));
  if (!isGone && isReachTold) return [];
  return [`${place} ${isGone ? 'must register' : 'already registers'} ${codeSpan(node.name)} with${shown}`];
}

/** Options that are declared inside a function are in no signature. */
export function optionFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, ownerOf } = evidence;
  const isCommand = candidate.entryPoints?.some(({ kind }) => kind === 'command');
  // Tests may call a program's function themselves, with the command line in `sys.argv`.
  const declares = (node: Node): boolean =>
    isCallable(node) && (isCommand || ownerOf(node).ownName === 'main');
  return [...candidate.removed].filter(declares).flatMap((node) => {
    const items = graph.codebase
      .outline(node.id)
      .options.flatMap(({ summary }) => (summary ? `  - ${withoutConstants(evidence, summary)}` : []));
    const text = ['Its command line takes:', ...items].join('\n');
    return items.length > 0 ? detailOn(evidence, node, { kind: 'parameter', text, level: 'fuzzy-2' }) : [];
  });
}

/** A default may be a constant whose name is the solver's choice. */
function withoutConstants(evidence: FeatureEvidence, summary: string): string {
  return summary.replace(/(?<=`\w+=)\w+(?=`)/g, (name) =>
    namedHelpers(evidence, codeSpan(name)).length > 0 ? '...' : name,
  );
}
