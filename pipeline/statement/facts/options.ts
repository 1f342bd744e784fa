import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import { oncePer } from '../../../base/once-per.js';
import type { Node } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { pagesOf } from '../evidence/pages.js';
import type { Paragraph } from '../evidence/paragraphs.js';
import { switchOf } from './access.js';
import { type Draft, detailOn } from './draft.js';
import { capitalised, withFullStop } from './grammar.js';
import { proseOf } from './guide.js';
import { sectionOn } from './mentions.js';
import { headlineOf } from './request.js';

const MAX_OPTIONS = 16;
/** Such a name is no everyday word, so a guide that defines it means the same thing. */
const COMPOUND = /[_-]|\p{Ll}\p{Lu}/u;

/** What the guides say of the options that the feature takes, where `told` does not explain them. */
export function guideOptionFacts(evidence: FeatureEvidence, told: string): Draft[] {
  const facts = [...optionsInGuides(evidence)].flatMap(([name, { node, meaning }]) => {
    if (name === switchOf(evidence)?.option || told.includes(`${codeSpan(name)}:`)) return [];
    const text = `${codeSpan(name)}: ${meaning}`;
    return detailOn(evidence, node, { kind: 'parameter', text, quotes: [meaning], level: 'fuzzy-3' });
  });
  return facts.slice(0, MAX_OPTIONS);
}

/** What they say of the option that switches it on. */
export function meaningOfSwitch(evidence: FeatureEvidence): string | undefined {
  return optionsInGuides(evidence).get(switchOf(evidence)?.option ?? '')?.meaning;
}

const optionsInGuides = oncePer((evidence: FeatureEvidence): Map<string, { node: Node; meaning: string }> => {
  const takers = takersOf(evidence);
  const ownSections = headlineOf(evidence).flatMap((node) => sectionOn(evidence, node)?.heading ?? []);
  const entries = pagesOf(evidence)
    .guides.filter(({ text }) => [...takers.keys()].some((name) => text.includes(name)))
    .flatMap(({ paragraphs }) => paragraphs())
    .filter(({ term }) => term !== undefined && takers.has(term));
  const definitions = groupBy(entries, ({ term }) => term);
  // A key in lower case may as well be one of its data, which a guide defines for some other call.
  const isTelling = (term: string): boolean =>
    COMPOUND.test(term) && (takers.get(term)?.isArgument || term === term.toUpperCase());
  const isSure = ({ term = '', headings }: Paragraph): boolean =>
    headings.some((heading) => ownSections.includes(heading)) ||
    ((isTelling(term) || term === switchOf(evidence)?.option) && definitions.get(term)?.length === 1);
  // One entry that is surely the feature's vouches for the others of its list.
  const ours = [...groupBy(entries, ({ headings }) => headings.at(-1)).values()]
    .filter((list) => list.some(isSure))
    .flat();
  return new Map(
    [...groupBy(ours, ({ term = '' }) => term)].flatMap(([name, [{ text }]]) => {
      const [node, meaning] = [takers.get(name)?.node, proseOf(evidence, withFullStop(capitalised(text)))];
      return node && meaning ? [[name, { node, meaning }] as const] : [];
    }),
  );
});

/** The definition that takes each name: as a parameter, as a further keyword, or as a key that both it and a test spell. */
function takersOf(evidence: FeatureEvidence): Map<string, { node: Node; isArgument: boolean }> {
  const { graph, named, candidate, notes, nodeAt, observed } = evidence;
  const inExamples = new Set(
    observed.examples.flatMap(({ transcript }) => transcript.match(/\w+(?=[=:])/g) ?? []),
  );
  const read = (node: Node): string[] =>
    unique(notes.mentionsOf(node).map(({ value }) => value)).filter((name) => inExamples.has(name));
  const option = switchOf(evidence)?.option;
  const keys = [...candidate.removed].map((node) => ({ node, names: read(node), isArgument: false }));
  const given = [
    // What other code gives it may be meant for a base class.
    ...evidence
      .seen('call')
      .map(({ at, keywords, callee }) => ({ node: nodeAt(at), names: callee === '' ? [] : keywords })),
    ...named.toReversed().map((node) => ({ node, names: graph.codebase.internals(node.id).parameters })),
    { node: headlineOf(evidence)[0], names: option ? [option] : [] },
  ].map((each) => ({ ...each, isArgument: true }));
  // The later ones are the surer, and win.
  return new Map(
    [...keys, ...given].flatMap(({ node, names, isArgument }) =>
      node ? names.map((name) => [name, { node, isArgument }] as const) : [],
    ),
  );
}
