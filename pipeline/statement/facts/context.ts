import { groupBy, unique } from '../../../base/collections.js';
import { codeBlock, codeSpan, inWords } from '../../../base/markdown.js';
import { isCertain, type Link, type Node } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';
import { entryPoints } from './request.js';

const MAX_CALLERS = 6;
const MAX_GROUPS = 12;
const MAX_FOUNDATIONS = 8;
const MAX_SET_UP = 400;
const SETS_PRIVATE_NAMES = /^(_[^\W_]\w*,? )+= /;

const IN_CONTEXT = { kind: 'caller', section: 'context', isListItem: true } as const;

/** How the feature meets the code that stays. */
export function contextFacts(evidence: FeatureEvidence, told: string): Draft[] {
  return [...callers(evidence), ...foundations(evidence, told), ...setUp(evidence), ...scripts(evidence)];
}

function callers({ named, candidate, tests }: FeatureEvidence): Draft[] {
  // Such code calls the methods of whatever object it is given, and does not depend on this class.
  const isUnknownToOthers = ({ holder }: Node): boolean =>
    holder !== undefined &&
    candidate.removed.has(holder) &&
    holder.users.every(({ node }) => node.role !== 'source' || candidate.removed.has(node));
  const used = named.flatMap((node) => {
    // What was seen to call a route is only the framework's part, such as a decorator.
    const entryPoint = candidate.entryPoints?.find((entry) => entry.node === node);
    const isTable = ({ id }: Node): boolean =>
      entryPoint?.registrations.some(({ entry }) => entry?.holder === id) ?? false;
    const isUse = (link: Link): boolean =>
      entryPoint ? link.kind === 'calls' && !isTable(link.node) : isSure(link, node.users);
    // A decorator's wrapper calls what it decorates, and is no user of it.
    const links = node.users.filter(
      (link) =>
        isUse(link) &&
        !(link.kind === 'observed' && node.decorated) &&
        link.node.role === 'source' &&
        !candidate.removed.has(link.node),
    );
    const users = unique(links.map((link) => link.node)).sort(bySourceOrder);
    // A protocol method is called from wherever its object goes.
    if (users.length === 0 || (node.implicit && !links.some(isCertain))) return [];
    const through = [...tests].filter(
      ([test]) => test.ran.has(node) && users.some((user) => test.ran.has(user)),
    );
    const cases = through.flatMap(([, cases]) => cases);
    return { name: node.name, users, cases, isOptional: !links.some(isCertain) && isUnknownToOthers(node) };
  });
  const groups = [...groupBy(used, ({ users }) => unique(users.map(({ file }) => file)).join()).values()];
  return groups.slice(0, MAX_GROUPS).map((group) => {
    const symbols = group.map(({ name }) => name);
    const [names, isPlural] = [inWords(symbols.map(codeSpan), MAX_CALLERS), group.length > 1];
    const places = placesOf(unique(group.flatMap(({ users }) => users)));
    const fact = { level: 'fuzzy-2', symbols, tests: unique(group.flatMap(({ cases }) => cases)) } as const;
    if (group.every(({ isOptional }) => isOptional))
      return { ...IN_CONTEXT, ...fact, text: `${names} can be called by ${places}.` };
    // One such fact is a reason for the request. More are a list for reference.
    if (groups.length > 1)
      return {
        ...IN_CONTEXT,
        ...fact,
        text: `${names} ${isPlural ? 'are' : 'is'} already used by ${places}.`,
      };
    const text = `The project already depends on ${names}: see ${places}.`;
    return { ...fact, kind: 'caller', section: 'request', text };
  });
}

/** A file stands for its users where they have no public names, or are too many to be worth naming. */
function placesOf(users: readonly Node[]): string {
  const places = [...groupBy(users, ({ file }) => file)].map(([file, inFile]) => {
    const names = unique(inFile.filter(hasPublicName).map(({ name }) => codeSpan(name))).sort();
    const isNamed = names.length > 0 && names.length <= MAX_CALLERS;
    return isNamed ? `${inWords(names)} in ${codeSpan(file)}` : codeSpan(file);
  });
  return inList(places.slice(0, MAX_CALLERS));
}

function inList(places: readonly string[]): string {
  return places.some((place) => place.includes(' and ')) ? places.join('; ') : inWords(places);
}

/** The code that it can build on. The workspace has its documentation. */
function foundations(evidence: FeatureEvidence, told: string): Draft[] {
  // An optional import may have gone with its file.
  const isThere = ({ file }: Node): boolean => evidence.workspace.has(file);
  const left = groundwork(evidence).filter(isThere).slice(0, MAX_GROUPS);
  const words = new Set(told.match(/[\p{L}\d_]+/gu));
  // A route is often called like the function that does its work.
  const isNamed = ({ name }: Node): boolean =>
    words.has(name) && !evidence.named.some((each) => each.name === name);
  const useful = usedDefinitions(evidence).filter(
    (node) => isThere(node) && !isNamed(node) && !left.includes(node),
  );
  const symbols = entryPoints(evidence).map(({ name }) => name);
  const byLevel = { 'fuzzy-2': left, 'fuzzy-3': useful.slice(0, MAX_FOUNDATIONS) };
  return (['fuzzy-2', 'fuzzy-3'] as const).flatMap((level) => {
    const places = [...groupBy(byLevel[level], ({ file }) => file)].map(
      ([file, nodes]) => `${inWords(nodes.map(({ name }) => codeSpan(name)))} in ${codeSpan(file)}`,
    );
    const verb = level === 'fuzzy-3' && left.length > 0 ? 'can also use' : 'can use';
    const text = `It ${verb} ${inList(places)}.`;
    return places.length > 0 ? { ...IN_CONTEXT, text, level, symbols, tests: [] } : [];
  });
}

/** The public functions, classes and values that it uses, which a solver might not come across. */
function usedDefinitions({ candidate: { removed } }: FeatureEvidence): Node[] {
  // An attribute's name alone may be that of another object's method.
  const isSure = ({ kind, node }: Link, _: number, all: readonly Link[]): boolean =>
    kind === 'calls' ||
    (kind === 'names' && all.some((link) => link.kind === 'observed' && link.node === node));
  return unique([...removed].flatMap(({ uses }) => uses.filter(isSure)).map(({ node }) => node)).filter(
    (node) =>
      node.role === 'source' &&
      !removed.has(node) &&
      (node.kind === 'function' || (!node.holder && (node.kind === 'class' || node.kind === 'value'))) &&
      !/^(log|logger)$/i.test(node.name) &&
      node.visibility !== 'private',
  );
}

/** What stays although only the feature used it, such as a long table. Nothing else would lead a solver to it. */
function groundwork({ candidate: { removed } }: FeatureEvidence): Node[] {
  const isLeftForIt = (node: Node): boolean =>
    node.role === 'source' &&
    !node.implicit &&
    node.visibility !== 'exported' &&
    !removed.has(node) &&
    node.users.every(
      (link) => link.node.role !== 'source' || removed.has(link.node) || link.kind === 'observed',
    );
  return unique(
    [...removed].flatMap(({ uses }) => uses.filter((link) => isSure(link, uses)).map(({ node }) => node)),
  )
    .filter(isLeftForIt)
    .sort(bySourceOrder);
}

/** Loose code, such as a registration, has no name by which it could be asked for. */
function setUp(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, graded, named } = evidence;
  // The rest is in a file that went with the feature, such as a demonstration.
  const isOfFeature = ({ file, uses }: Node): boolean =>
    named.some((node) => node.file === file) || uses.some(({ node }) => named.includes(node));
  const loose = candidate.outermost.filter((node) => node.kind === 'statement' && isOfFeature(node));
  const shown = loose
    .map(({ id, file }) => ({ file, code: graph.codebase.outline(id).signatures.join('\n') }))
    .filter(({ code }) => !SETS_PRIVATE_NAMES.test(code))
    .filter(({ code }) => code.length <= MAX_SET_UP && namedHelpers(evidence, codeBlock(code)).length === 0);
  return [...groupBy(shown, ({ file }) => file)].map(([file, group]) => {
    const code = group.map(({ code }) => code).join('\n');
    const [, target, value = ''] = /^([\w.]+) = ([\w.]+);?$/.exec(code) ?? [];
    const text = target
      ? `${codeSpan(target)} is ${codeSpan(value)}.`
      : `${codeSpan(file)} must also run:\n\n${codeBlock(code)}`;
    return { kind: 'behaviour', section: 'context', text, level: 'fuzzy-3', symbols: [], tests: [...graded] };
  });
}

/** What a file does when it is run as a program. */
function scripts({ candidate, required }: FeatureEvidence): Draft[] {
  return candidate.outermost.flatMap(({ kind, file, uses }): Draft | [] => {
    const symbols = unique(uses.flatMap(({ node }) => (required.has(node) ? node.name : [])));
    if (kind !== 'script' || symbols.length === 0) return [];
    const text = `When ${codeSpan(file)} is run as a program, it must call ${inWords(symbols.map(codeSpan))}.`;
    return {
      kind: 'location',
      section: 'location',
      isListItem: true,
      text,
      level: 'fuzzy-1',
      symbols,
      tests: [],
    };
  });
}

/** A call that was seen counts only if the caller also names it. Otherwise a library in between made it. */
function isSure(link: Link, others: readonly Link[]): boolean {
  if (link.kind !== 'observed') return isCertain(link) && link.kind !== 'annotates';
  return others.some(({ node, kind }) => node === link.node && kind !== 'observed');
}

function hasPublicName({ kind, visibility }: Node): boolean {
  return kind !== 'statement' && kind !== 'script' && visibility !== 'private';
}
