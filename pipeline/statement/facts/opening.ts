import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { SCRATCH_PACKAGE } from '../../../dataset/schema/task.js';
import type { Node } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { sentencesOf } from '../evidence/paragraphs.js';
import { passagesOf, passagesOfFile } from '../evidence/passages.js';
import { type Draft, topicOf } from './draft.js';
import { listEntryPoints, nameEntryPoints } from './entry-points.js';
import { saidOf, uncapitalised, withFullStop } from './grammar.js';
import { headlineOf, isNewModule, isSentence, nounOf, pluralOf } from './request.js';

const MAX_SUMMARIES = 12;
const MAX_NAMES = 6;
const MAX_PLACES = 2;
/** Such a summary speaks of a result, and not of a need. */
const GIVES = /^(return|yield|give|raise|throw|take|call|represent)\b/i;
/** A module's summary fits in brackets if it is one plain phrase. */
const PHRASE = /^[^.:()\n]{1,80}\.?$/;
/** As in "Price List - Load the prices". */
const OWN_TITLE = /^[\w.]+( \w+){0,2} [-–—] (?=\p{Lu}\S* )/u;
/** Such a summary is of a whole library, or of odds and ends. */
const MISCELLANY = /\b(is an?|util\w*|helpers?|misc\w*|various|common|shared)\b/i;

/** What is wanted: one paragraph, and then a line on each part if there are several. */
export function openingFacts(evidence: FeatureEvidence): Draft[] {
  const { environment, graded, testsOf } = evidence;
  const headline = headlineOf(evidence);
  const summaries = summariesOf(evidence);
  const topic = topicOfModule(evidence);
  const isInline = topic !== undefined && PHRASE.test(topic) && !listEntryPoints(evidence);
  const [only] = headline.length === 1 ? summaries.values() : [];
  const request = ask(evidence, isInline ? ` (${uncapitalised(topic).replace(/\.$/, '')})` : '');
  const setting = `The workspace is empty. Write the package ${codeSpan(SCRATCH_PACKAGE)} at its root; nothing will be built or installed. ${environment}`;

  const purpose = {
    ...({ kind: 'purpose', level: 'fuzzy-1', section: 'request' } as const),
    symbols: headline.map(({ name }) => name),
  };
  // A list with some of the parts would seem to ask for those alone.
  const listed = (only || summaries.size === 0 ? [] : headline)
    .flatMap((node): [Node, string][] => {
      const summary = summaries.get(node) ?? firstSentenceOf(evidence, node);
      return summary ? [[node, summary]] : [];
    })
    .slice(0, MAX_SUMMARIES);
  // Tests name no route or command, so only the order of their file means anything. It also has a base before its subclass.
  if (listEntryPoints(evidence) || headline.every(({ kind }) => kind === 'class'))
    listed.sort(([a], [b]) => bySourceOrder(a, b));
  // A wrapper may have the summary of what it wraps.
  const parts = [...groupBy(listed, ([, summary]) => summary).values()].map((same): Draft => {
    const [[, summary]] = same;
    const name = inWords(same.map(([each]) => topicOf(evidence, each)));
    const text = (!name.includes('` and `') && saidOf(name, summary)) || `${name}: ${withFullStop(summary)}`;
    return {
      ...purpose,
      text,
      isListItem: true,
      symbols: same.map(([{ name }]) => name),
      tests: unique(same.flatMap(([each]) => testsOf(each))),
    };
  });
  return [
    { ...purpose, text: only ? withSummary(request, only) : request, tests: [...graded] },
    ...(topic && !isInline ? [{ ...purpose, text: topic, tests: [] }] : []),
    ...parts,
    ...(environment ? [{ ...purpose, text: setting, tests: [...graded] }] : []),
  ];
}

/** A summary that is no sentence follows a colon. */
function withSummary(request: string, summary: string): string {
  const said = saidOf('It', summary);
  // The need comes first, where the summary can be worded as one.
  if (said?.startsWith('It should ') && sentencesOf(said).length === 1 && !GIVES.test(summary))
    return `${said.replace('It should', 'We need a way to')} ${request}`;
  if (said || !PHRASE.test(summary) || /^(An?|The) |\b(is|are|will|can)\b/.test(summary))
    return `${request} ${said ?? withFullStop(summary)}`;
  return `${request.replace(/\.$/, ':')} ${withFullStop(uncapitalised(summary))}`;
}

/** The one-line summaries that the opening gives, by their part of the headline. */
export function summariesOf(evidence: FeatureEvidence): Map<Node, string> {
  const all = headlineOf(evidence).flatMap((node): [Node, string][] => {
    const [first] = passagesOf(evidence, node);
    // One that ends in a colon belongs with what follows it.
    return first?.kind === 'text' && !/\n|:$/.test(first.text) ? [[node, first.text]] : [];
  });
  return new Map(all.slice(0, MAX_SUMMARIES));
}

/** Of documentation whose first paragraph leads on to something else. */
function firstSentenceOf(evidence: FeatureEvidence, node: Node): string | undefined {
  const [first] = passagesOf(evidence, node);
  const [sentence, next] = first?.kind === 'text' ? sentencesOf(first.text.split('\n')[0] ?? '') : [];
  return next && sentence;
}

/** `aside` follows the name of the leading module. */
function ask(evidence: FeatureEvidence, aside: string): string {
  const { graph, candidate } = evidence;
  const headline = headlineOf(evidence);
  const entries = listEntryPoints(evidence);
  // The lines that follow name each of them.
  const isListed = headline.length > 1 && summariesOf(evidence).size === headline.length;
  if (entries) return isListed ? `Please add ${nameEntryPoints(evidence)}:` : `Please add ${entries}.`;
  const isCommand = (node: Node): boolean =>
    candidate.entryPoints?.some((entry) => entry.node === node && entry.kind === 'command') ?? false;
  const wanted = [...groupBy(headline, ({ file }) => file)].map(([file, nodes]) => {
    if (nodes.every(isCommand)) return inWords(nodes.map((node) => uncapitalised(topicOf(evidence, node))));
    // Its class says where a member goes.
    if (nodes.every(({ holder }) => holder)) return describeAll(nodes);
    const module = `${isNewModule(evidence, file) ? 'a new module, ' : ''}${codeSpan(graph.codebase.outlineFile(file).name)}`;
    return `${describeAll(nodes)} ${isNewModule(evidence, file) ? 'in' : 'to'} ${module}${file === candidate.lead.file ? aside : ''}`;
  });
  // "Where it goes" has them all.
  const isLong = wanted.length > MAX_PLACES;
  return isLong
    ? `Please add ${wanted[0]}, with what belongs to it in other modules.`
    : `Please add ${inClauses(wanted)}.`;
}

/** A module that stays has its own summary, which is given only where the lead has none. */
function topicOfModule(evidence: FeatureEvidence): string | undefined {
  const { lead } = evidence.candidate;
  const summary = passagesOfFile(evidence, lead.file).find(isSentence)?.text.replace(OWN_TITLE, '');
  if (!summary || namedHelpers(evidence, summary).length > 0) return undefined;
  if (isNewModule(evidence, lead.file)) return summary;
  const isBare = !lead.holder && passagesOf(evidence, lead).every(({ kind }) => kind !== 'text');
  const isTelling = PHRASE.test(summary) && !MISCELLANY.test(summary);
  return isBare && isTelling && !evidence.environment && !listEntryPoints(evidence) ? summary : undefined;
}

function describeAll(nodes: readonly Node[]): string {
  const groups = [...groupBy(nodes, nounOf)].map(([noun, group]) => {
    const plural = pluralOf(noun);
    const names = group.map(({ name }) => codeSpan(name));
    return names.length > MAX_NAMES
      ? `${names.length} ${plural}, such as ${inWords(names.slice(0, MAX_NAMES / 2))},`
      : `the ${names.length > 1 ? plural : noun} ${inWords(names)}`;
  });
  const isPlain = groups.every((group) => !group.includes(' and '));
  return isPlain ? inWords(groups) : inClauses(groups).replace(',,', ',');
}

/** The parts have an "and" of their own. */
function inClauses(parts: readonly string[]): string {
  return parts
    .map((part, index) => (index > 0 && index === parts.length - 1 ? `and ${part}` : part))
    .join(', ');
}
