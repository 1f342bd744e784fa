import { z } from 'zod';
import { lookUp, sum, unique } from '../../base/collections.js';
import { sha256 } from '../../base/fingerprint.js';
import { oncePer } from '../../base/once-per.js';
import type { TreeFile } from '../../tree/tree.js';
import { type Fact, factSchema } from '../schema/fact.js';
import type { Task } from '../schema/task.js';
import type { TestId } from '../schema/test-id.js';
import { damaged, jsonFile, parseJson, readText } from './stored-file.js';

const NUMBERED_FORMAT = 2;
/** Up to this many mentions of tests, the file stays a plain list, which any reader of format 1 can use. */
const MOST_SPELLED_OUT = 5000;

/** Format 2. Tests are numbered from 0, through `fail_to_pass`, `hidden_pass_to_pass` and `other_tests`. */
const numberedSchema = z.looseObject({
  format: z.literal(NUMBERED_FORMAT),
  /** A hash of the two lists of `task.json`, since the numbers mean nothing beside others. */
  lists: z.string(),
  other_tests: z.array(z.string()),
  /** `tests` has numbers and ranges, as in `0-41,57`. */
  facts: factSchema.extend({ tests: z.string().regex(/^[\d,-]*$/) }).array(),
});

type Lists = Pick<Task, 'fail_to_pass' | 'hidden_pass_to_pass'>;

export function factsFile(facts: readonly Fact[], task: Lists): TreeFile {
  if (sum(facts.map(({ tests }) => tests.length)) <= MOST_SPELLED_OUT)
    return jsonFile(factSchema.array(), [...facts]);
  const hidden = hiddenOf(task);
  const isHidden = new Set(hidden);
  const others = unique(facts.flatMap(({ tests }) => tests.filter((test) => !isHidden.has(test))));
  const numbers = new Map([...hidden, ...others].map((test, number) => [test, number]));
  return jsonFile(numberedSchema, {
    format: NUMBERED_FORMAT,
    lists: hashOf(hidden),
    other_tests: others,
    facts: facts.map((fact) => ({
      ...fact,
      tests: inRanges(fact.tests.map((test) => lookUp(numbers, test))),
    })),
  });
}

export async function readFacts(path: string, task: Lists): Promise<Fact[]> {
  const text = await readText(path);
  if (text.trimStart().startsWith('[')) return parseJson(text, factSchema.array(), path);
  const { lists, other_tests, facts } = parseJson(text, numberedSchema, path, NUMBERED_FORMAT);
  const hidden = hiddenOf(task);
  if (lists !== hashOf(hidden)) throw damaged(path, 'it was written for other tests than task.json lists');
  const all = [...hidden, ...other_tests];
  const testsIn = oncePer((ranges: string) =>
    (ranges === '' ? [] : ranges.split(',')).flatMap((range) => {
      const [first = NaN, last = first] = /^\d+(-\d+)?$/.test(range) ? range.split('-').map(Number) : [];
      if (first <= last && last < all.length) return all.slice(first, last + 1);
      throw damaged(path, `"${range}" is not among its ${all.length} tests`);
    }),
  );
  return facts.map((fact) => ({ ...fact, tests: testsIn(fact.tests) }) as Fact);
}

function hiddenOf({ fail_to_pass, hidden_pass_to_pass }: Lists): TestId[] {
  return [...fail_to_pass, ...hidden_pass_to_pass];
}

function hashOf(tests: readonly TestId[]): string {
  return sha256(JSON.stringify(tests)).slice(0, 16);
}

function inRanges(numbers: readonly number[]): string {
  const ranges: [first: number, last: number][] = [];
  for (const number of numbers) {
    const range = ranges.at(-1);
    if (range?.[1] === number - 1) range[1] = number;
    else ranges.push([number, number]);
  }
  return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
}
