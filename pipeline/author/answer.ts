import { z } from 'zod';
import { unique } from '../../base/collections.js';
import { SPEC_LEVELS } from '../../dataset/schema/fact.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Part } from '../revise/passages.js';
import type { Material } from './material.js';

const oneLine = z.string().overwrite((text) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim());
const names = z.array(z.string()).default([]);
const common = { topic: oneLine.default(''), level: z.enum(SPEC_LEVELS), tests: names };

const writtenSchema = z.object({
  section: z.enum(['request', 'behaviour', 'errors', 'context']),
  kind: z
    .enum(['purpose', 'behaviour', 'parameter', 'returns', 'error', 'literal', 'caller'])
    .default('behaviour'),
  text: z.string().overwrite((text) => text.replace(/\r\n?/g, '\n').trim()),
  about: names,
  ...common,
});

const keptSchema = z.object({ keep: z.string(), ...common });

const FACT_SHAPES =
  `a fact needs a "level" (${SPEC_LEVELS.join(', ')}), and either "keep", or "text" with a "section" ` +
  `(${writtenSchema.shape.section.options.join(', ')}) and a known "kind"`;

export const answerSchema = z.object({
  title: oneLine,
  facts: z.array(z.union([writtenSchema, keptSchema], FACT_SHAPES)),
});

export type Answer = z.infer<typeof answerSchema>;
export type WrittenFact = z.infer<typeof writtenSchema>;
type KeptFact = z.infer<typeof keptSchema>;

/** A fact of the statement, with its place among the answer's. One that is always included has none. */
export type Entry = Part & { index?: number };

const BULLET = /^[-*] +/;
/** What the examples share stands above them all, so they have no topics. */
const AMONG_EXAMPLES = { section: 'examples', topic: undefined } as const;

/** The statement that an answer asks for. Ids that the material lacks are passed over; `findFaults` reports them. */
export function entriesOf(answer: Answer, material: Material): Entry[] {
  const given = answer.facts.flatMap((fact, index): Entry[] => {
    const part = 'keep' in fact ? kept(fact, material) : written(fact, material);
    return part ? [{ ...part, index }] : [];
  });
  const examples = given.filter(({ section }) => section === 'examples');
  const first = SPEC_LEVELS.find((level) => examples.some((example) => example.level === level));
  const added = material.facts.flatMap(({ part, role }): Entry[] => {
    if (role === 'preamble') return first ? [{ ...part, ...AMONG_EXAMPLES, level: first }] : [];
    return role === 'fixed' ? [part] : [];
  });
  const isRequest = ({ section }: Entry): boolean => section === 'request';
  return [...given.filter(isRequest), ...added, ...given.filter((entry) => !isRequest(entry))];
}

function written({ section, topic, kind, level, text, about, tests }: WrittenFact, material: Material): Part {
  // The oracle shows a fact's symbols, so only those of the generated statement are safe.
  const known = unique(material.facts.flatMap(({ part }) => part.symbols));
  const symbols = known.filter((symbol) => about.includes(symbol));
  const isListItem = BULLET.test(text) && !/\n[-*] /.test(text);
  return {
    section,
    level,
    isListItem,
    kind: section === 'request' ? 'purpose' : kind === 'purpose' ? 'behaviour' : kind,
    topic: topic || undefined,
    text: isListItem ? text.replace(BULLET, '') : text,
    symbols: symbols.length > 0 ? symbols : (material.facts[0]?.part.symbols ?? []),
    tests: casesOf(tests, material),
  };
}

function kept({ keep, topic, level, tests }: KeptFact, material: Material): Part | undefined {
  const { part, role } = material.facts.find(({ id }) => id === keep) ?? {};
  if (!part || role !== 'optional') return undefined;
  if (part.kind === 'example')
    return { ...part, ...AMONG_EXAMPLES, level, tests: unique([...part.tests, ...casesOf(tests, material)]) };
  return { ...part, level, topic: topic || undefined, tests: casesOf(tests, material) };
}

function casesOf(ids: readonly string[], { tests }: Material): TestId[] {
  return tests.flatMap(({ id, name, cases }) => (ids.includes(id) || ids.includes(name) ? cases : []));
}
