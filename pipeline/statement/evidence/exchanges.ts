import { unique } from '../../../base/collections.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Example, ObservationOf } from '../../../extractors/seam/observation.js';

const QUESTION = /^(\$ |[A-Z]+ \/).*/gm;
const STATUS = /(?<=\n\n)\d{3}(?= \p{Lu}|$)|(?<=^\$ echo \$\?\n)\d+/gmu;

/** The flags of an example's command lines, and the query parameters of its requests. */
export function optionsTyped(transcript: string): string[] {
  const questions = transcript.match(QUESTION) ?? [];
  return unique(questions.flatMap((line) => line.match(/(?<= )--?[a-z][\w-]*|(?<=[?&])[\w-]+(?==)/gi) ?? []));
}

/** Those of its responses, and of its commands that failed. */
export function statusesIn(transcript: string): string[] {
  return unique(transcript.match(STATUS) ?? []);
}

/** Whether an example takes the path of a request or a command line, and ends in the same status. */
export function isExemplified(
  examples: readonly Example[],
  { test, lines, status }: ObservationOf<'request' | 'command'>,
): boolean {
  const takesPath = (example: Example): boolean =>
    lines.length > 0
      ? lines.every((line) => example.lines.includes(line))
      : example.test === functionOfTest(test);
  return examples.some(
    (example) => statusesIn(example.transcript).includes(`${status}`) && takesPath(example),
  );
}
