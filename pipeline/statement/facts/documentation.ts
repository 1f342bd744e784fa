import { codeSpan } from '../../../base/markdown.js';
import type { Fact } from '../../../dataset/schema/fact.js';
import type { Passage } from '../../../extractors/seam/study.js';
import { isCallable, type Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { helperHider, namedHelpers } from '../evidence/helper-names.js';
import type { Draft } from './draft.js';
import { headlineOf, isNewModule, isSentence } from './request.js';

const KINDS: Record<Passage['kind'], Fact['kind']> = {
  text: 'behaviour',
  parameter: 'parameter',
  returns: 'returns',
  raises: 'error',
  example: 'example',
};

/** The vaguest statement says this much of what the entry points are for. */
const PURPOSES = 3;

/** What the removed code's authors wrote about it. `described` stands in where they wrote nothing. */
export function documentationFacts(evidence: FeatureEvidence, described: ReadonlyMap<Node, string>): Draft[] {
  const { graph, named, testsOf } = evidence;
  const leading = headlineOf(evidence).slice(0, PURPOSES);
  const own = named.flatMap((node) => {
    const description = described.get(node);
    const passages: Passage[] = description
      ? [{ kind: 'text', text: description }]
      : graph.codebase.outline(node.id).documentation;
    return passages.map(({ kind, text }, index): Draft => {
      const about = { symbols: [node.name], tests: testsOf(node) };
      const isSummary = index === 0 && kind === 'text';
      if (isSummary && leading.includes(node) && !text.includes('\n')) {
        return {
          ...about,
          kind: 'purpose',
          text: `${codeSpan(node.name)}: ${text}`,
          level: 'fuzzy-1',
          section: 'request',
        };
      }
      const later = kind === 'raises' || kind === 'example' ? 'detail' : 'fuzzy-3';
      return {
        ...about,
        kind: KINDS[kind],
        text,
        level: isSummary ? 'fuzzy-2' : later,
        section: 'behaviour',
        topic: codeSpan(node.name),
        isListItem: kind !== 'text' && kind !== 'example',
      };
    });
  });
  return [...moduleFacts(evidence), ...own, ...helperFacts(evidence)];
}

/** A file that goes whole takes its documentation along. Its first sentence is in the request. */
function moduleFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate } = evidence;
  if (!isNewModule(evidence, candidate.lead.file)) return [];
  const { name, documentation } = graph.codebase.outlineFile(candidate.lead.file);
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

/** A helper's documentation tells a part of what its owner does. */
function helperFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, required, ownerOf, testsOf } = evidence;
  const hide = helperHider(evidence);
  const helpers = [...candidate.removed].filter(
    (node) => !required.has(node) && (isCallable(node) || node.kind === 'class'),
  );
  return helpers.flatMap((node): Draft[] => {
    const passages = graph.codebase.outline(node.id).documentation.filter(isSentence);
    const text = hide(passages.map((passage) => passage.text.split('\n')[0]).join(' '));
    if (
      !text ||
      testsOf(node).length === 0 ||
      namedHelpers(evidence, text).some((name) => name.includes('_'))
    )
      return [];
    const { name } = ownerOf(node);
    return [
      {
        kind: 'behaviour',
        text: `One of its steps: ${text}`,
        isListItem: true,
        level: 'detail',
        section: 'behaviour',
        topic: codeSpan(name),
        symbols: [name],
        tests: testsOf(node),
      },
    ];
  });
}
