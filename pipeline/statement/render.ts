import { groupBy } from '../../base/collections.js';
import { INTERFACE_HEADING } from '../../dataset/schema/fact.js';
import type { Draft, Section } from './facts/draft.js';

const HEADINGS: Record<Section, string | undefined> = {
  request: undefined,
  location: '## Where it goes',
  interface: INTERFACE_HEADING,
  behaviour: '## Behaviour',
  errors: '## Errors',
  context: '## The code around it',
  examples: '## Examples',
};

const CLOSING = '## Done when\n\nThe feature works as described, and nothing that works now is broken.';

/** A statement of these facts. Each stands in it word for word. */
export function render(title: string, facts: readonly Draft[]): string {
  const bySection = groupBy(facts, ({ section }): string => section);
  const sections = Object.entries(HEADINGS).flatMap(([section, heading]) => {
    const inSection = bySection.get(section) ?? [];
    const topics = [...groupBy(inSection, ({ topic }) => topic)].flatMap(([topic, inTopic]) => [
      ...(topic ? [`### ${topic}`] : []),
      paragraphs(inTopic),
    ]);
    return heading && topics.length > 0 ? [heading, ...topics] : topics;
  });
  return `${[`# ${title.replace(/(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\_')}`, ...sections, CLOSING].join('\n\n')}\n`;
}

function paragraphs(facts: readonly Draft[]): string {
  const pieces = facts.map(({ text, isListItem }, index) => {
    const gap = isListItem && facts[index - 1]?.isListItem ? '\n' : '\n\n';
    return (index > 0 ? gap : '') + (isListItem ? `- ${text}` : text);
  });
  return pieces.join('');
}
