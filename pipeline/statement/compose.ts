import { groupBy, unique } from '../../base/collections.js';
import { type Fact, SPEC_LEVELS, type SpecLevel } from '../../dataset/schema/fact.js';
import type { Draft } from './facts/draft.js';
import { inReadingOrder, render } from './render.js';

export interface TaskStatement {
  title: string;
  facts: Fact[];
  specs: Record<SpecLevel, string>;
}

type Placed = Draft & { level: SpecLevel };

/** Makes the four nested statements and their facts, whoever wrote the drafts. `pageOf` finds a fact in the workspace's docs. */
export function composeStatement(
  title: string,
  drafts: readonly Draft[],
  pageOf: (draft: Draft) => string | undefined = () => undefined,
): TaskStatement {
  const placed = assignLevels(withoutRepeats(drafts));
  // Ordered once, so that every level has its topics in the same order.
  const ordered = inReadingOrder(placed);
  const at = (level: SpecLevel): string =>
    render(
      title,
      ordered.filter((fact) => SPEC_LEVELS.indexOf(fact.level) <= SPEC_LEVELS.indexOf(level)),
    );
  return {
    title,
    specs: { 'fuzzy-1': at('fuzzy-1'), 'fuzzy-2': at('fuzzy-2'), 'fuzzy-3': at('fuzzy-3'), full: at('full') },
    facts: placed.map((fact, index) => {
      const { kind, text, level, symbols, tests, isSample } = fact;
      const page = level === 'fuzzy-1' ? undefined : pageOf(fact);
      return {
        id: `f${index + 1}`,
        kind,
        text,
        level,
        symbols,
        tests,
        ...(page && { documented: page }),
        ...(isSample && { sample: true as const }),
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
