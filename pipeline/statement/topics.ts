import { groupBy, unique } from '../../base/collections.js';
import { codeSpan } from '../../base/markdown.js';
import { type Node, withHolders } from '../graph/graph.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { type Draft, isUnseen, topicOf } from './facts/draft.js';
import { saidOf, withFullStop } from './facts/grammar.js';
import { entryPoints, headlineOf } from './facts/request.js';

/**
 * Puts the behaviour in the source's order, with what is asked for before what serves it, and after what concerns no
 * single definition. Each topic ends in its examples.
 */
export function inTopics(evidence: FeatureEvidence, drafts: readonly Draft[]): Draft[] {
  const headline = headlineOf(evidence);
  const serves = (node: Node): number => Number(!withHolders(node).some((each) => headline.includes(each)));
  const topics = evidence.named
    .toSorted((a, b) => serves(a) - serves(b))
    .map((node) => topicOf(evidence, node));
  const rank = ({ section, topic }: Draft): number =>
    section === 'behaviour' && topic ? topics.indexOf(topic) : -2;
  const byTopic = groupBy(drafts, ({ section, topic }) => section === 'behaviour' && topic);
  const placed = drafts
    .map((draft, place) => {
      const isAlone = draft.topic !== undefined && byTopic.get(draft.topic)?.length === 1;
      return { ...underItsClass(evidence, draft, isAlone), place };
    })
    .sort((a, b) => rank(a) - rank(b) || Number(isSession(a)) - Number(isSession(b)) || a.place - b.place);
  return withoutOnlyHeading(evidence, withSetUpInPlace(placed));
}

/** Where one topic has all the examples, what they share stands just before them, so that the behaviour starts with words. */
function withSetUpInPlace<T extends Draft>(drafts: readonly T[]): T[] {
  const [setUp, first, ...others] = drafts.filter(isSession);
  if (!setUp || !first || setUp.topic || others.some(({ topic }) => topic !== first.topic))
    return [...drafts];
  return drafts.flatMap((draft) => {
    if (draft === setUp) return [];
    return draft === first ? [{ ...setUp, topic: first.topic }, draft] : draft;
  });
}

/** The title names a lone topic already. Without its heading, the words come before the examples' set-up. */
function withoutOnlyHeading(evidence: FeatureEvidence, drafts: readonly Draft[]): Draft[] {
  const [lead, second] = entryPoints(evidence);
  const isBehaviour = ({ section }: Draft): boolean => section === 'behaviour';
  const topics = unique(drafts.filter(isBehaviour).flatMap(({ topic }) => topic ?? []));
  if (!lead || second || topics.some((topic) => topic !== topicOf(evidence, lead))) return [...drafts];
  const rank = (draft: Draft): number => (isSession(draft) ? 2 : Number(!draft.topic));
  return [
    ...drafts.filter((draft) => !isBehaviour(draft)),
    ...drafts
      .filter(isBehaviour)
      .sort((a, b) => rank(a) - rank(b))
      .map((draft) => ({ ...draft, topic: undefined })),
  ];
}

/** A member that callers never name needs no heading. Nor does one with only a summary, or one item that names it. */
function underItsClass(evidence: FeatureEvidence, draft: Draft, isAlone: boolean): Draft {
  const member = evidence.named.find((node) => topicOf(evidence, node) === draft.topic);
  if (!member?.holder || !evidence.required.has(member.holder)) return draft;
  const topic = topicOf(evidence, member.holder);
  if (isUnseen(member) && !isFromDocumentation(evidence, member, draft)) return { ...draft, topic };
  if (!isAlone) return draft;
  if (draft.isListItem && draft.text.includes(`\`${member.name}`)) return { ...draft, topic };
  const name = codeSpan(member.name);
  if (draft.isListItem && draft.text.startsWith('It '))
    return { ...draft, topic, text: name + draft.text.slice(2) };
  if (draft.kind !== 'behaviour' || draft.isListItem || draft.text.includes('\n')) return draft;
  // A field does nothing, whatever verb its description starts with.
  const said =
    member.kind === 'value' && !/^(An?|The) /.test(draft.text) ? undefined : saidOf(name, draft.text);
  const text = said ?? `${name}: ${withFullStop(draft.text)}`;
  return { ...draft, text, topic, isListItem: true };
}

function isFromDocumentation({ graph }: FeatureEvidence, { id }: Node, { text }: Draft): boolean {
  return graph.codebase.outline(id).documentation.some((passage) => text.startsWith(passage.text));
}

/** As opposed to an example in the documentation, which belongs with the words before it. */
function isSession({ kind, shows }: Draft): boolean {
  return kind === 'example' && shows !== undefined;
}
