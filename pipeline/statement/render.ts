import { groupBy } from '../../base/collections.js';
import { INTERFACE_HEADING } from '../../dataset/schema/fact.js';
import type { Draft, Section } from './facts/draft.js';

export const HEADINGS: Readonly<Record<Section, string | undefined>> = {
  request: undefined,
  location: '## Where it goes',
  interface: INTERFACE_HEADING,
  behaviour: '## Behaviour',
  errors: '## Errors',
  context: '## The code around it',
  examples: '## Examples',
};

export const CLOSING_HEADING = '## Done when';
export const CLOSING = 'The feature works as described, and nothing that works now is broken.';

/** A text, and where it stands in a statement. */
export interface Passage extends Pick<Draft, 'text' | 'section' | 'topic' | 'isListItem'> {
  /** A curator's own heading, such as `## Notes`, in place of its section's. */
  heading?: string;
}

/** A statement of these facts. Each stands in it word for word. */
export function render(title: string, facts: readonly Passage[]): string {
  const isClosing = ({ heading }: Passage): boolean => heading === CLOSING_HEADING;
  const closing: Passage = { text: CLOSING, section: 'behaviour', heading: CLOSING_HEADING };
  return renderPassages(title, [
    ...facts.filter((fact) => !isClosing(fact)),
    closing,
    ...facts.filter(isClosing),
  ]);
}

/** The same without the closing sentence. */
export function renderPassages(title: string, passages: readonly Passage[]): string {
  const sections = [...groupBy(inReadingOrder(passages), headingOf)].flatMap(([heading, inSection]) => [
    ...(heading ? [heading] : []),
    ...[...groupBy(inSection, ({ topic }) => topic || undefined)].flatMap(([topic, inTopic]) => [
      ...(topic ? [`### ${topic}`] : []),
      paragraphs(inTopic),
    ]),
  ]);
  return `${[`# ${title.replace(/(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\_')}`, ...sections].join('\n\n')}\n`;
}

/** By section, and then by topic. What has no topic comes first, or it would seem to belong to the topic above it. */
export function inReadingOrder<T extends Passage>(passages: readonly T[]): T[] {
  const usual = Object.values(HEADINGS);
  const rank = (passage: T): number =>
    usual.includes(headingOf(passage)) ? usual.indexOf(headingOf(passage)) : usual.length;
  const sorted = passages.toSorted((a, b) => rank(a) - rank(b));
  return [...groupBy(sorted, headingOf).values()].flatMap((inSection) => [
    ...inSection.filter(({ topic }) => !topic),
    ...[
      ...groupBy(
        inSection.filter(({ topic }) => topic),
        ({ topic }) => topic,
      ).values(),
    ].flat(),
  ]);
}

function headingOf({ heading, section }: Passage): string | undefined {
  return heading ?? HEADINGS[section];
}

function paragraphs(facts: readonly Passage[]): string {
  const pieces = facts.map(({ text, isListItem }, index) => {
    const gap = isListItem && facts[index - 1]?.isListItem ? '\n' : '\n\n';
    return (index > 0 ? gap : '') + (isListItem ? `- ${text}` : text);
  });
  return pieces.join('');
}
