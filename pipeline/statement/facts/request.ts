import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { SCRATCH_PACKAGE } from '../../../dataset/schema/task.js';
import { isFailure } from '../../graph/file-subjects.js';
import { isCertain, type Node, withHolders } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';
import { listEntryPoints, nameEntryPoints, tellHowReached } from './entry-points.js';

const NAMES_IN_TITLE = 3;

export function titleOf(evidence: FeatureEvidence): string {
  const { graph, candidate } = evidence;
  const headline = headlineOf(evidence);
  const [first = candidate.lead] = headline;
  const moduleOf = (file: string): string => graph.codebase.outlineFile(file).name;
  const names = inWords(
    headline.map(({ name }) => name),
    NAMES_IN_TITLE - 1,
  );
  if (evidence.environment) return `Write ${names} from scratch`;
  const reached = nameEntryPoints(evidence);
  if (reached) return `Add ${reached}`;
  if (headline.length === 1)
    return `Add the ${first.name} ${nounOf(first)}${first.holder ? '' : ` to ${moduleOf(first.file)}`}`;

  const modules = unique(headline.map(({ file }) => file))
    .filter((file) => isNewModule(evidence, file))
    .map(moduleOf);
  if (modules.length === 0) return `Add ${names}`;
  return `Add the ${modules.length > 1 ? `modules ${inWords(modules, NAMES_IN_TITLE)}` : `${modules[0]} module`}`;
}

/** Whether all of a module is asked for. From scratch, its documentation may speak of much that was left behind. */
export function isNewModule({ workspace, environment }: FeatureEvidence, file: string): boolean {
  return !workspace.has(file) && environment === undefined;
}

/** What is wanted, and where it goes. */
export function requestFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, environment, graded } = evidence;
  const headline = headlineOf(evidence);
  const wanted = [...groupBy(headline, ({ file }) => file)].map(
    ([file, nodes]) => `${describeAll(nodes)} to ${codeSpan(graph.codebase.outlineFile(file).name)}`,
  );
  const sentence = `Please add ${listEntryPoints(evidence) ?? inWords(wanted)}.`;
  const setting = `The workspace is empty. Write the package ${codeSpan(SCRATCH_PACKAGE)} at its root; nothing will be built or installed. ${environment}`;
  const [summary] = isNewModule(evidence, candidate.lead.file)
    ? graph.codebase.outlineFile(candidate.lead.file).documentation.filter(isSentence)
    : [];

  const purpose = {
    kind: 'purpose',
    level: 'fuzzy-1',
    section: 'request',
    symbols: headline.map(({ name }) => name),
  } as const;
  return [
    { ...purpose, text: sentence, tests: [...graded] },
    ...(environment ? [{ ...purpose, text: setting, tests: [...graded] }] : []),
    ...(summary ? [{ ...purpose, text: summary.text, tests: [] }] : []),
    ...entryPoints(evidence).map((node) => locate(evidence, node)),
  ];
}

/** The entry points that the feature is named after. Those that the tests ask for most come first. */
export function headlineOf(evidence: FeatureEvidence): Node[] {
  const { headline, lead } = evidence.candidate;
  const all = entryPoints(evidence);
  const chosen = all.filter((node) => headline.has(node));
  const isMinor = (node: Node): boolean => node.visibility === 'private' || isFailure(evidence.graph, node);
  const fame = ({ users }: Node): number =>
    users.filter((link) => link.node.role === 'test' && isCertain(link)).length;
  return (chosen.length > 0 ? chosen : all).toSorted(
    (a, b) =>
      Number(isMinor(a)) - Number(isMinor(b)) || fame(b) - fame(a) || Number(b === lead) - Number(a === lead),
  );
}

export function entryPoints({ named, required }: FeatureEvidence): Node[] {
  return named.filter((node) => !withHolders(node.holder).some((holder) => required.has(holder)));
}

/** As opposed to a heading, or the module's name again. */
export function isSentence({ kind, text }: { kind: string; text: string }): boolean {
  return kind === 'text' && text.split(' ').length > 2;
}

function describeAll(nodes: readonly Node[]): string {
  const groups = [...groupBy(nodes, nounOf)].map(([noun, group]) => {
    const plural = noun === 'class' ? 'classes' : `${noun}s`;
    return `the ${group.length > 1 ? plural : noun} ${inWords(group.map(({ name }) => codeSpan(name)))}`;
  });
  return groups.join(', and ');
}

function nounOf({ kind, holder }: Node): string {
  if (kind !== 'value') return kind;
  return holder ? 'attribute' : 'name';
}

function locate(evidence: FeatureEvidence, node: Node): Draft {
  const { graph, candidate, workspace, testsOf } = evidence;
  const { importPaths, isListed } = graph.codebase.outline(node.id);
  const others = importPaths.slice(1);
  const place = `${workspace.has(node.file) ? '' : 'the new file '}${codeSpan(node.file)}`;
  const sentences = [
    `${codeSpan(node.name)} goes in ${place}.`,
    candidate.stubs.has(node) && 'A stub of it is there now.',
    others.length > 0 && `It must also be importable as ${inWords(unique(others).map(codeSpan))}.`,
    isListed && 'That module lists it among its public names.',
    ...tellHowReached(evidence, node),
  ];
  return {
    kind: 'location',
    text: sentences.filter(Boolean).join(' ').trimEnd(),
    level: 'fuzzy-1',
    section: 'location',
    isListItem: true,
    symbols: [node.name],
    tests: testsOf(node),
  };
}
