import type { Fact, SpecLevel } from '../../../dataset/schema/fact.js';
import { datasetWith, repositoryFiles, taskFiles } from '../../support/stored-task.js';

const code = (text: string) => `\`\`\`python\n${text}\n\`\`\``;

/** By id: the kind, the level, the symbol and the text. */
const ROWS: Record<string, [Fact['kind'], SpecLevel, string, string]> = {
  purpose: [
    'purpose',
    'fuzzy-1',
    '',
    'Add `frange`, `parse_ranges` and `Span`, for working with ranges of numbers.',
  ],
  where: ['location', 'fuzzy-1', 'frange', '`frange` lives in `shapes/ranges.py`, and `shapes` exports it.'],
  'frange-def': ['signature', 'fuzzy-2', 'frange', code('def frange(start, stop=None, step=1.0): ...')],
  'frange-does': [
    'behaviour',
    'fuzzy-2',
    'frange',
    'Counts from *start* up to *stop* in floats. *stop* is exclusive.',
  ],
  'frange-stop': [
    'parameter',
    'fuzzy-3',
    'frange',
    '`stop`: when omitted, counting goes from 0.0 to *start*.',
  ],
  'frange-down': ['behaviour', 'fuzzy-3', 'frange', 'A negative *step* counts downwards.'],
  'frange-gives': ['returns', 'fuzzy-3', 'frange', 'Returns a list, not a generator.'],
  'frange-zero': ['error', 'full', 'frange', "Raises `ValueError('bad step')` when `step == 0`."],
  'frange-call': ['example', 'fuzzy-3', 'frange', code('>>> frange(1, 2, 0.5)\n[1.0, 1.5]')],
  'parse-def': [
    'signature',
    'fuzzy-2',
    'parse_ranges',
    code("def parse_ranges(text: str, delim: str = ',') -> list[Span]: ..."),
  ],
  'parse-does': [
    'behaviour',
    'fuzzy-2',
    'parse_ranges',
    'Reads a selection such as `1-3,7` into spans, sorted by their start.',
  ],
  'parse-merge': ['behaviour', 'fuzzy-3', 'parse_ranges', 'Parts that overlap are merged into one.'],
  'parse-space': ['behaviour', 'full', 'parse_ranges', 'Whitespace around a part is ignored.'],
  'parse-bad': [
    'error',
    'full',
    'parse_ranges',
    "Raises `RangeError(f'cannot parse {part!r}')` when `not part.isdigit()`.",
  ],
  'parse-type': [
    'error',
    'full',
    'parse_ranges',
    "Raises `TypeError('expected text')` when `not isinstance(text, str)`.",
  ],
  'parse-empty': ['example', 'full', 'parse_ranges', code(">>> parse_ranges('')\n[]")],
  'parse-caller': ['caller', 'fuzzy-3', 'parse_ranges', '`print_pages` calls `parse_ranges(options.pages)`.'],
  'span-def': ['signature', 'fuzzy-2', 'Span', code('class Span(Sized): ...')],
  'span-init': [
    'signature',
    'fuzzy-2',
    'Span.__init__',
    code('def __init__(self, low: int, high: int): ...'),
  ],
  'span-does': ['behaviour', 'fuzzy-2', 'Span', 'The whole numbers from *low* to *high*, both inclusive.'],
  'span-order': ['error', 'full', 'Span.__init__', "Raises `RangeError('backwards')` when `low > high`."],
  'span-repr': ['example', 'full', 'Span.__repr__', code(">>> repr(Span(1, 3))\n'<Span 1..3>'")],
  'span-eq': ['behaviour', 'fuzzy-3', 'Span.__eq__', 'True when both ends match.'],
  'split-def': [
    'signature',
    'fuzzy-2',
    'Span.split',
    code('def split(self, size: int) -> Iterator[Span]: ...'),
  ],
  'split-does': [
    'behaviour',
    'fuzzy-3',
    'Span.split',
    'Yields pieces of *size* numbers. The last piece holds the remainder.',
  ],
  'split-size': [
    'error',
    'full',
    'Span.split',
    "Raises `ValueError('size must be positive')` when `size < 1`.",
  ],
};

export const FACTS: Fact[] = Object.entries(ROWS).map(([id, [kind, level, symbol, text]]) => ({
  id,
  kind,
  level,
  text,
  symbols: symbol ? [symbol] : [],
  tests: [],
}));

/** Holds the tasks `ranges` and `other`. */
export function rangesDataset() {
  return datasetWith(repositoryFiles({}), taskFiles('ranges', { facts: FACTS }), taskFiles('other'));
}
