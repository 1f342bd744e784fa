import { groupBy, unique } from '../../base/collections.js';
import { type Fact, SPEC_LEVELS, type SpecLevel } from '../../dataset/schema/fact.js';
import type { Example } from '../../extractors/seam/study.js';
import type { Node } from '../graph/graph.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { contextFacts } from './facts/context.js';
import { detailFacts } from './facts/details.js';
import { documentationFacts } from './facts/documentation.js';
import type { Draft } from './facts/draft.js';
import { optionFacts } from './facts/entry-points.js';
import { exampleFacts } from './facts/examples.js';
import { readManual } from './facts/manual.js';
import { requestFacts, titleOf } from './facts/request.js';
import { signatureFacts } from './facts/signatures.js';
import { render } from './render.js';

export interface Statement {
  title: string;
  facts: Fact[];
  specs: Record<SpecLevel, string>;
}

export interface Additions {
  examples: readonly Example[];
  /** A model's words on code that has no documentation. */
  described: ReadonlyMap<Node, string>;
}

type Placed = Draft & { level: SpecLevel };

export function writeStatement(evidence: FeatureEvidence, { examples, described }: Additions): Statement {
  const manual = readManual(evidence);
  const drafts = [
    ...requestFacts(evidence),
    ...optionFacts(evidence),
    ...manual.facts,
    ...signatureFacts(evidence),
    ...documentationFacts(evidence, described),
    ...detailFacts(evidence),
    ...contextFacts(evidence),
    ...exampleFacts(evidence, examples),
  ];
  const placed = assignLevels(inTopicOrder(evidence, withoutRepeats(drafts)));
  const title = titleOf(evidence);
  const at = (level: SpecLevel): string =>
    render(
      title,
      placed.filter((fact) => SPEC_LEVELS.indexOf(fact.level) <= SPEC_LEVELS.indexOf(level)),
    );

  return {
    title,
    specs: { 'fuzzy-1': at('fuzzy-1'), 'fuzzy-2': at('fuzzy-2'), 'fuzzy-3': at('fuzzy-3'), full: at('full') },
    facts: placed.map((fact, index) => {
      const { kind, text, level, symbols, tests } = fact;
      const page = level === 'fuzzy-1' ? undefined : manual.pageOf(fact);
      return {
        id: `f${index + 1}`,
        kind,
        text,
        level,
        symbols,
        tests,
        ...(page && { documented: page }),
        ...(fact.section === 'examples' && { sample: true as const }),
      };
    }),
  };
}

function withoutRepeats(drafts: readonly Draft[]): Draft[] {
  return [...groupBy(drafts, ({ topic, text }) => `${topic}\n${text}`).values()].flatMap(
    ([first, ...others]) =>
      first ? { ...first, tests: unique([first, ...others].flatMap(({ tests }) => tests)) } : [],
  );
}

/** Definitions are told in the source's order, whichever kind of fact first speaks of each. */
function inTopicOrder({ named }: FeatureEvidence, drafts: readonly Draft[]): Draft[] {
  const rank = ({ section, symbols }: Draft): number =>
    section === 'behaviour' ? named.findIndex(({ name }) => name === symbols[0]) : -1;
  return drafts.toSorted((a, b) => rank(a) - rank(b));
}

/** Of each kind of detail the first, and then every second one, is held back until the full statement. */
function assignLevels(drafts: readonly Draft[]): Placed[] {
  const details = groupBy(
    drafts.filter(({ level }) => level === 'detail'),
    ({ kind }) => kind,
  );
  return drafts.map((draft) => {
    if (draft.level !== 'detail') return { ...draft, level: draft.level };
    const turn = details.get(draft.kind)?.indexOf(draft) ?? 0;
    return { ...draft, level: turn % 2 === 0 ? 'full' : 'fuzzy-3' };
  });
}
