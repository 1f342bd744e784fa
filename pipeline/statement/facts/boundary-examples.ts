import { join as joinWords } from 'shlex';
import { groupBy } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Example, Observation } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { compact, entryOf } from './responses.js';

const MAX_LENGTH = 700;

/** The requests and command lines of the tests themselves, with the answers. */
export function boundaryExamples(evidence: FeatureEvidence): Example[] {
  const { seen, observed, candidate } = evidence;
  // What a mock made the code answer would mislead.
  const mocked = new Set(seen('double').map(({ test }) => test));
  const ownEntries = candidate.entryPoints?.some(({ kind }) => kind !== 'handler');
  const isOurs = (each: Observation): boolean =>
    ownEntries
      ? entryOf(evidence, each, each.event === 'command' ? 'command' : 'route') !== undefined
      : observed.examples.length === 0;
  const all = [...seen('request'), ...seen('command')].filter(
    (each) => each.at === null && !mocked.has(each.test) && isOurs(each),
  );

  const examples = all.flatMap((each) => {
    const [question, answer] = transcribe(each);
    const text = `${question}\n${answer}`;
    if (!answer || text.length > MAX_LENGTH || /[^\P{Cc}\n\t]/u.test(text)) return [];
    const transcript = codeBlock(text, each.event === 'command' ? 'console' : 'http');
    return {
      question,
      example: {
        test: functionOfTest(each.test),
        isFresh: false,
        setUp: [],
        steps: 0,
        transcript,
        lines: each.lines,
        reveals: [],
      },
    };
  });
  // Two answers to one question would depend on data that the reader does not see.
  return [...groupBy(examples, ({ question }) => question).values()].flatMap(
    ([first]) => first?.example ?? [],
  );
}

/** The answer is empty where there is nothing to show. Failures are facts of their own. */
function transcribe(
  seen: Extract<Observation, { event: 'request' | 'command' }>,
): [question: string, answer: string] {
  if (seen.event === 'command') {
    const { input, program, words, output, status } = seen;
    const typed = input ? `printf ${JSON.stringify(input)} | ` : '';
    return [`$ ${typed}${joinWords([program, ...words])}`, status === 0 ? output.trimEnd() : ''];
  }
  const { request, sent, status, type, location, body } = seen;
  const answer = [
    `${status} ${body && type}`.trim(),
    location && `Location: ${location}`,
    location ? '' : compact(body),
  ];
  const isShowable = status < 400 && (location !== '' || (body !== '' && type !== 'text/html'));
  return [`${request}\n${sent && `${compact(sent)}\n`}`, isShowable ? answer.filter(Boolean).join('\n') : ''];
}
