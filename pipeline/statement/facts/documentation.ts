import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, joinBlocks } from '../../../base/markdown.js';
import type { Fact } from '../../../dataset/schema/fact.js';
import type { Passage } from '../../../extractors/seam/study.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { sentencesOf } from '../evidence/paragraphs.js';
import { isDocumented, passagesOf, passagesOfFile } from '../evidence/passages.js';
import type { Draft } from './draft.js';
import { detailOn, topicOf } from './draft.js';
import { withFullStop } from './grammar.js';
import { summariesOf } from './opening.js';
import { isNewModule, isSentence } from './request.js';

const KINDS: Record<Passage['kind'], Fact['kind']> = {
  text: 'behaviour',
  parameter: 'parameter',
  returns: 'returns',
  raises: 'error',
  example: 'example',
};

const LONG_PARAGRAPH = 100;

/** What the removed code's authors wrote about it. */
export function documentationFacts(evidence: FeatureEvidence): Draft[] {
  const { named, testsOf } = evidence;
  const opening = summariesOf(evidence);
  const own = named.flatMap((node) => {
    const passages = withLinesTogether(passagesOf(evidence, node));
    const owner = node.constructs ? evidence.ownerOf(node) : node;
    return passages.flatMap(({ kind, text }, index): Draft | [] => {
      const about = { symbols: unique([owner.name, node.name]), tests: testsOf(node) };
      const isSummary = index === 0 && kind === 'text';
      if (isSummary && opening.has(node)) return [];
      const later = kind === 'raises' || kind === 'example' ? 'detail' : 'fuzzy-3';
      return {
        ...about,
        kind: KINDS[kind],
        text: isSummary && /[\p{L}\d]$/u.test(text) ? withFullStop(text) : text,
        level: isSummary ? 'fuzzy-2' : later,
        section: 'behaviour',
        topic: topicOf(evidence, owner),
        isListItem: kind !== 'text' && kind !== 'example',
      };
    });
  });
  return [...moduleFacts(evidence), ...withoutCopies(own)];
}

/** Examples of one line that follow one another share a block. */
function withLinesTogether(passages: readonly Passage[]): Passage[] {
  const fenceOf = (passage: Passage | undefined): string | undefined =>
    passage?.kind === 'example' ? /^(```\w+)\n.*\n```$/.exec(passage.text)?.[1] : undefined;
  let run = 0;
  const runs = groupBy(passages.entries(), ([place, passage]) =>
    fenceOf(passage) && fenceOf(passage) === fenceOf(passages[place - 1]) ? run : ++run,
  );
  return [...runs.values()].map((own) => ({
    ...own[0][1],
    text: joinBlocks(own.map(([, { text }]) => text)),
  }));
}

/** A wrapper often has a copy of the documentation of what it wraps. One sentence then points to that. */
function withoutCopies(drafts: readonly Draft[]): Draft[] {
  const originalOf = (draft: Draft): Draft | undefined => {
    const first = drafts.find(({ text }) => text === draft.text);
    const isLong = draft.kind === 'behaviour' && draft.text.length > LONG_PARAGRAPH;
    return isLong && first?.topic !== draft.topic ? first : undefined;
  };
  const copies = groupBy(drafts.filter(originalOf), ({ topic }) => topic);
  return drafts.flatMap((draft) => {
    const own: Draft[] = copies.get(draft.topic) ?? [];
    if (own.length < 2 || !own.includes(draft)) return draft;
    const text = `See also the description of ${originalOf(draft)?.topic}.`;
    return draft === own[0] ? { ...draft, text } : [];
  });
}

/** A file that goes whole takes its documentation along. Its first sentence is in the request. */
function moduleFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate } = evidence;
  if (!isNewModule(evidence, candidate.lead.file)) return [];
  const { name } = graph.codebase.outlineFile(candidate.lead.file);
  const documentation = passagesOfFile(evidence, candidate.lead.file);
  const rest = documentation.slice(documentation.findIndex(isSentence) + 1);
  return rest
    .filter(
      (passage) =>
        (isSentence(passage) || passage.kind === 'example') &&
        namedHelpers(evidence, passage.text).length === 0,
    )
    .map(({ kind, text }) => ({
      kind: KINDS[kind],
      text,
      level: 'fuzzy-3',
      section: 'behaviour',
      topic: codeSpan(name),
      symbols: [],
      tests: [],
    }));
}

/** For a helper whose work nothing else shows. Its documentation is given only if it can stand for its code. */
export function helperFacts(evidence: FeatureEvidence, helpers: readonly Node[]): Draft[] {
  const parts = helpers.flatMap((node) => {
    const passages = evidence.graph.codebase.outline(node.id).documentation.filter(isSentence);
    // What a last sentence leads in to is not given.
    const sentences = passages.flatMap((passage) => sentencesOf(passage.text.split('\n')[0] ?? ''));
    const text = sentences.filter((sentence) => !sentence.endsWith(':')).join(' ');
    const { parameters } = evidence.graph.codebase.internals(node.id);
    const namesOwnParameter = (text.match(/(?<=[*`])\w+(?=[*`])/g) ?? []).some((each) =>
      parameters.includes(each),
    );
    return isDocumented(evidence, node, text) &&
      !namesOwnParameter &&
      namedHelpers(evidence, text).length === 0
      ? { node, text }
      : [];
  });
  return [...groupBy(parts, ({ node }) => evidence.ownerOf(node))].map(([owner, group]) =>
    detailOn(evidence, owner, {
      kind: 'behaviour',
      text: ['Its work includes:', ...group.map(({ text }) => `  - ${text}`)].join('\n'),
      tests: unique(group.flatMap(({ node }) => evidence.testsOf(node))),
    }),
  );
}
