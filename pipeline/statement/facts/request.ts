import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { isFailure } from '../../graph/file-subjects.js';
import { isCertain, type Node, withHolders } from '../../graph/graph.js';
import { isSideCode } from '../../graph/side-code.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';
import { tellHowReached } from './entry-points.js';
import { tellOtherExports, tellOwnExports } from './exports.js';

/** Whether all of a module is asked for. From scratch, its documentation may speak of much that was left behind. */
export function isNewModule({ workspace, environment }: FeatureEvidence, file: string): boolean {
  return !workspace.has(file) && environment === undefined;
}

/** The entry points that the feature is named after. Those that the tests ask for most come first. */
export function headlineOf(evidence: FeatureEvidence): Node[] {
  const { headline, lead } = evidence.candidate;
  const all = entryPoints(evidence);
  // A tutorial's subclass goes with the feature, and is not what is asked for.
  const chosen = all.filter((node) => headline.has(node) && (isSideCode(lead) || !isSideCode(node)));
  const isMinor = (node: Node): boolean =>
    node.visibility === 'private' || node.kind === 'type' || isFailure(evidence.graph, node);
  const fame = ({ users }: Node): number =>
    users.filter((link) => link.node.role === 'test' && isCertain(link)).length;
  const asked = chosen.filter((node) => !onlyAnnotates(evidence, node));
  return ([asked, chosen].find((nodes) => nodes.length > 0) ?? all).toSorted(
    (a, b) =>
      Number(isMinor(a)) - Number(isMinor(b)) || fame(b) - fame(a) || Number(b === lead) - Number(a === lead),
  );
}

/** Such as a type variable. It is there for the feature's own signatures, and nobody would ask for it. */
function onlyAnnotates({ candidate: { removed, lead } }: FeatureEvidence, node: Node): boolean {
  const { users, visibility } = node;
  return (
    node !== lead &&
    visibility !== 'exported' &&
    users.length > 0 &&
    users.every((link) => link.kind === 'annotates' && removed.has(link.node))
  );
}

/** A further sentence of the opening, on which no test depends. */
export function purposeFact(evidence: FeatureEvidence, text: string): Draft {
  const symbols = headlineOf(evidence).map(({ name }) => name);
  return { kind: 'purpose', text, level: 'fuzzy-1', section: 'request', symbols, tests: [] };
}

export function entryPoints({ named, required }: FeatureEvidence): Node[] {
  return named.filter((node) => !withHolders(node.holder).some((holder) => required.has(holder)));
}

/** As opposed to a heading, or the module's name again. */
export function isSentence({ kind, text }: { kind: string; text: string }): boolean {
  return kind === 'text' && text.split(' ').length > 2;
}

export function nounOf({ kind, holder, noun }: Node): string {
  if (noun) return noun;
  if (kind !== 'value') return kind;
  return holder ? 'attribute' : 'name';
}

export function pluralOf(noun: string): string {
  return `${noun.replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
}

/** One fact for each file, and one for each name of which there is more to say. */
export function locationFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, workspace, testsOf } = evidence;
  const fact = (nodes: readonly Node[], text: string): Draft => ({
    ...{ kind: 'location', text, level: 'fuzzy-1', section: 'location', isListItem: true },
    symbols: nodes.map(({ name }) => name),
    tests: unique(nodes.flatMap(testsOf)),
  });
  const namesOf = (nodes: readonly Node[]): string => inWords(nodes.map(({ name }) => codeSpan(name)));
  const all = entryPoints(evidence).filter((node) => node.kind !== 'value' || !onlyAnnotates(evidence, node));

  const files = [...groupBy(all, ({ file }) => file)].map(([file, nodes]) => {
    const stubs = nodes.filter((node) => candidate.stubs.has(node));
    const listed = nodes.filter(({ id }) => graph.codebase.outline(id).isListed);
    const some = (part: readonly Node[]): string =>
      part.length < nodes.length ? namesOf(part) : part.length > 1 ? 'them' : 'it';
    const sentences = [
      `${namesOf(nodes)} ${nodes.length > 1 ? 'go' : 'goes'} in ${workspace.has(file) ? '' : 'the new file '}${codeSpan(file)}.`,
      stubs.length > 0 &&
        `Only ${stubs.length > 1 ? 'stubs' : 'a stub'} of ${some(stubs)} ${stubs.length > 1 ? 'are' : 'is'} there now.`,
      listed.length > 0 && `The module lists ${some(listed)} among its public names.`,
      tellOwnExports(evidence, nodes),
    ];
    return fact(nodes, sentences.filter(Boolean).join(' '));
  });
  function otherPaths({ id, file }: Node): string[] {
    const { importPaths, wildcardPaths = [] } = graph.codebase.outline(id);
    const needless = [...evidence.observed.unimportable, ...(workspace.has(file) ? wildcardPaths : [])];
    return importPaths.slice(1).filter((path) => !needless.includes(path));
  }
  const exported = all.filter((node) => otherPaths(node).length > 0);
  const modulesOf = (node: Node): string =>
    inWords(otherPaths(node).map((path) => codeSpan(path.replace(`.${node.name}`, ''))));
  const isRenamed = (node: Node): boolean => otherPaths(node).some((path) => !path.endsWith(`.${node.name}`));
  const imports = [...groupBy(exported, (node) => (isRenamed(node) ? node : modulesOf(node))).values()].map(
    (nodes) => {
      const [first] = nodes;
      const where = isRenamed(first)
        ? `as ${inWords(otherPaths(first).map(codeSpan))}`
        : `from ${modulesOf(first)}`;
      const who = nodes.length > 2 && nodes.length === all.length ? 'All of them' : namesOf(nodes);
      return fact(nodes, `${who} must also be importable ${where}.`);
    },
  );
  const reached = all.flatMap((node) =>
    tellHowReached(evidence, node).map((text) => fact([node], text.trimEnd())),
  );
  const passedOn = tellOtherExports(evidence, all).map(([nodes, text]) => fact(nodes, text));
  return [...files, ...imports, ...passedOn, ...reached];
}
