import { unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { TemplatePart } from '../../../extractors/seam/templates.js';
import { outlineTemplate } from '../../cut/template-outline.js';
import type { Node } from '../../graph/graph.js';
import type { Template } from '../../graph/templates.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, detailOn } from './draft.js';

const VERBS: [TemplatePart['kind'], string][] = [
  ['layout', 'extends'],
  ['partial', 'includes'],
  ['loop', 'goes through each'],
  ['value', 'shows'],
  ['link', 'links to'],
  ['wording', 'says'],
];

/** What the feature's templates must hold, and what those that are there already expect. */
export function templateFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, candidate, tests, demandsOf, ownerOf } = evidence;
  const { cut = [], given = [] } = candidate.templates ?? {};
  const mentions = [...tests.keys()].flatMap(demandsOf);
  const renderersOf = ({ namedBy }: Template): Node[] =>
    unique(namedBy.flatMap(({ node }) => (node && candidate.removed.has(node) ? ownerOf(node) : [])));

  function fact(template: Template, kind: Draft['kind'], level: Draft['level'], text: string): Draft {
    const [owner = candidate.lead] = renderersOf(template);
    const place = kind === 'location' && { section: 'location' as const, topic: undefined };
    return detailOn(evidence, owner, { kind, level, text, ...place });
  }
  function use(template: Template, state: string): string {
    const names = renderersOf(template).map(({ name }) => codeSpan(name));
    const user = names.length > 0 ? `${inWords(names)} use${names.length > 1 ? '' : 's'}` : 'It also needs';
    return `${user} the ${state} template ${codeSpan(template.file)}.`;
  }
  return [
    ...cut.map((template) => fact(template, 'location', 'fuzzy-1', use(template, 'new'))),
    ...given
      .filter((template) => renderersOf(template).length > 0)
      .map((template) => fact(template, 'location', 'fuzzy-1', use(template, 'existing'))),
    ...cut.flatMap((template) => {
      const text = describeTemplate(template, outlineTemplate(graph, template, mentions));
      return text ? fact(template, 'behaviour', 'fuzzy-2', text) : [];
    }),
  ];
}

export function describeTemplate({ file }: Template, outline: readonly TemplatePart[]): string | undefined {
  const sentences = VERBS.flatMap(([kind, verb]) => {
    const texts = unique(outline.flatMap((part) => (part.kind === kind ? codeSpan(part.text) : [])));
    return texts.length > 0 ? `${verb} ${inWords(texts)}.` : [];
  });
  return sentences.length > 0
    ? `${codeSpan(file)} ${sentences.join(' It ')} Its layout is up to you.`
    : undefined;
}
