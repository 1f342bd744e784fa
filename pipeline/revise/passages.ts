import { damaged } from '../../dataset/files/stored-file.js';
import type { Fact, SpecLevel } from '../../dataset/schema/fact.js';
import type { Draft, Section } from '../statement/facts/draft.js';
import { CLOSING, CLOSING_HEADING, HEADINGS, type Passage } from '../statement/render.js';

/** A fact with its place in a statement, and a settled level. */
export type Part = Draft & Passage & { level: SpecLevel };

export type Place = Pick<Passage, 'section' | 'heading' | 'topic'>;

export interface StoredStatement {
  facts: readonly Fact[];
  specs: Readonly<Record<string, string>>;
}

/** A stored statement's facts in reading order. Each stands word for word in the full statement, which shows its place. */
export function partsOf({ facts, specs }: StoredStatement, id: string): Part[] {
  const left = new Set(facts);
  const parts: Part[] = [];
  let place: Place = { section: 'request' };
  let rest = (specs.full ?? '').replace(/^.*\n+/, '');
  while (rest) {
    const found = factAt(rest, [...left], place);
    const line = rest.slice(0, `${rest}\n`.indexOf('\n'));
    if (found) {
      const { kind, text, level, symbols, tests, sample } = found.fact;
      parts.push({
        kind,
        text,
        level,
        symbols,
        tests,
        isSample: sample,
        isListItem: found.isListItem,
        ...place,
      });
      left.delete(found.fact);
    } else if (line.startsWith('## ')) place = placeUnder(line.slice(3));
    else if (line.startsWith('### ')) place = { ...place, topic: line.slice(4) };
    else if (line !== CLOSING) throw damaged(`The statement of ${id}`, `no fact has ${JSON.stringify(line)}`);
    rest = rest.slice(found?.length ?? line.length).replace(/^\n+/, '');
  }
  return parts;
}

/** The place that a heading of the second rank opens. */
export function placeUnder(words: string): Place {
  const heading = `## ${words}`;
  const isSame = (other = ''): boolean =>
    other.toLowerCase() === heading.toLowerCase().replace('behavior', 'behaviour');
  const section = (Object.keys(HEADINGS) as Section[]).find((each) => isSame(HEADINGS[each]));
  if (section) return { section };
  return { section: 'behaviour', heading: isSame(CLOSING_HEADING) ? CLOSING_HEADING : heading };
}

/** The longest fact with which a text starts. Of two with the same words, it is the one about the topic. */
function factAt(
  rest: string,
  facts: readonly Fact[],
  { topic = '' }: Place,
): { fact: Fact; isListItem: boolean; length: number } | undefined {
  const isOnTopic = ({ symbols }: Fact): number => Number(topic.includes(`\`${symbols[0]}\``));
  return facts
    .flatMap((fact) =>
      ['', '- '].flatMap((lead) => {
        const written = `${lead}${fact.text}\n`;
        return rest.startsWith(written) ? { fact, isListItem: lead !== '', length: written.length } : [];
      }),
    )
    .sort((a, b) => b.length - a.length || isOnTopic(b.fact) - isOnTopic(a.fact))[0];
}
