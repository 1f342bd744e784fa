import { groupBy, unique } from '../../../base/collections.js';
import { codeBlock, codeSpan, inWords } from '../../../base/markdown.js';
import type { Mention } from '../../../extractors/seam/study.js';
import { isCertain, type Link, type Node, withMembers } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { helperHider } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';
import { entryPoints } from './request.js';

const MAX_CALLERS = 6;
const MAX_FOUNDATIONS = 24;
const MAX_SET_UP = 400;

const IN_CONTEXT = { kind: 'caller', section: 'context', isListItem: true } as const;

/** How the feature meets the code that stays. */
export function contextFacts(evidence: FeatureEvidence): Draft[] {
  return [...callers(evidence), ...foundations(evidence), ...setUp(evidence), ...replaceable(evidence)];
}

function callers({ named, candidate, tests }: FeatureEvidence): Draft[] {
  const used = named.flatMap((node) => {
    // What was seen to call a route is only the framework's part, such as a decorator.
    const entryPoint = candidate.entryPoints?.find((entry) => entry.node === node);
    const isTable = ({ id }: Node): boolean =>
      entryPoint?.registrations.some(({ entry }) => entry?.holder === id) ?? false;
    const isUse = (link: Link): boolean =>
      entryPoint ? link.kind === 'calls' && !isTable(link.node) : isSure(link);
    const links = node.users.filter(
      (link) => isUse(link) && link.node.role === 'source' && !candidate.removed.has(link.node),
    );
    const users = unique(links.map((link) => link.node)).sort(bySourceOrder);
    // A protocol method is called from wherever its object goes.
    if (users.length === 0 || (node.implicit && !links.some(isCertain))) return [];
    const places = [...groupBy(users, ({ file }) => file)].map(
      ([file, inFile]) => `${inWords(inFile.map(labelOf), MAX_CALLERS)} in ${codeSpan(file)}`,
    );
    const through = [...tests].filter(
      ([test]) => test.ran.has(node) && users.some((user) => test.ran.has(user)),
    );
    return { name: node.name, places: places.join('; '), cases: through.flatMap(([, cases]) => cases) };
  });
  return [...groupBy(used, ({ places }) => places)].map(([places, group]) => {
    const symbols = group.map(({ name }) => name);
    const text = `${inWords(symbols.map(codeSpan), MAX_CALLERS)} ${group.length > 1 ? 'are' : 'is'} already used by ${places}.`;
    return {
      ...IN_CONTEXT,
      text,
      level: 'fuzzy-2',
      symbols,
      tests: unique(group.flatMap(({ cases }) => cases)),
    };
  });
}

function foundations(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, ownerOf, tests } = evidence;
  const wasRun = ({ ranBy }: Node): boolean => [...tests.keys()].some((test) => ranBy.has(test));
  return entryPoints(evidence).flatMap((entry): Draft[] => {
    const parts = withMembers(entry);
    const links = [...candidate.removed]
      .filter((node) => parts.includes(ownerOf(node)))
      .flatMap(({ uses }) => uses);
    const used = links
      .filter(
        (link) =>
          (link.kind === 'calls' || (link.kind === 'names' && wasRun(link.node))) &&
          link.node.role === 'source',
      )
      .map(({ node }) => node)
      .filter((node) => !candidate.removed.has(node) && !node.name.endsWith('__'));
    // A route is often called like the function that does its work.
    const nameOf = ({ name, file }: Node): string =>
      name === entry.name ? `${graph.codebase.outlineFile(file).name}.${name}` : name;
    const names = unique(used.map((node) => codeSpan(nameOf(node))));
    if (names.length === 0) return [];
    const text = `${codeSpan(entry.name)} can build on ${inWords(names, MAX_FOUNDATIONS)}.`;
    return [{ ...IN_CONTEXT, text, level: 'fuzzy-3', symbols: [entry.name], tests: [] }];
  });
}

/** Loose code, such as a registration, has no name by which it could be asked for. */
function setUp(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, graded } = evidence;
  const hide = helperHider(evidence);
  const loose = candidate.outermost.filter(
    ({ kind, file }) => kind === 'statement' || (kind === 'script' && graph.files.get(file)?.length === 1),
  );
  return loose.flatMap((node): Draft[] => {
    const code = graph.codebase.outline(node.id).signatures.join('\n');
    if (code.length > MAX_SET_UP) return [];
    const text = `${codeSpan(node.file)} must also run:\n\n${hide(codeBlock(code))}`;
    return [
      { kind: 'behaviour', section: 'context', text, level: 'fuzzy-3', symbols: [], tests: [...graded] },
    ];
  });
}

/** A test that replaces a function demands that the solution call that very one. */
function replaceable({ tests, demandsOf, candidate, notes, ownerOf }: FeatureEvidence): Draft[] {
  const patches = [...tests].flatMap(([test, cases]) =>
    demandsOf(test).flatMap(({ kind, value }) => (kind === 'patched' ? { target: value, cases } : [])),
  );
  return [...groupBy(patches, ({ target }) => target)].flatMap(([target, group]) => {
    const calls = [...candidate.removed]
      .filter((node) => mayUse(node, notes.mentionsOf(node), target))
      .map((node) => ownerOf(node).name);
    return unique(calls).map(
      (name): Draft => ({
        ...IN_CONTEXT,
        text: `${codeSpan(name)} must use ${codeSpan(target)}, and look it up on each call, so that it can be replaced.`,
        level: 'detail',
        symbols: [name],
        tests: unique(group.flatMap(({ cases }) => cases)),
      }),
    );
  });
}

/** `db.session.get` is no use of `shop.requests.get`. A method, though, may be called on an object of any name. */
function mayUse({ uses }: Node, mentions: readonly Mention[], target: string): boolean {
  const [last = '', owner = '', outer] = target.split('.').reverse();
  const calls = mentions
    .filter(({ kind }) => kind === 'call')
    .map(({ value }) => value.split('.'))
    .filter((parts) => parts.includes(last));
  if (calls.length === 0) return mentions.some(({ kind, value }) => kind === 'attribute' && value === last);
  const isInModule = outer !== undefined && /^\p{Ll}/u.test(owner);
  const isResolved = uses.some((link) => isSure(link) && link.node.ownName === last);
  return !isInModule || isResolved || calls.some((parts) => parts[0] === last || parts.includes(owner));
}

function isSure(link: Link): boolean {
  return link.kind === 'observed' || (isCertain(link) && link.kind !== 'annotates');
}

function labelOf({ kind, name }: Node): string {
  return kind === 'statement' || kind === 'script' ? 'top-level code' : codeSpan(name);
}
