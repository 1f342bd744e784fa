import { join as joinWords } from 'shlex';
import { groupBy } from '../../../base/collections.js';
import type { Example, ObservationOf } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { isExemplified } from '../evidence/exchanges.js';
import { caseOf, inCase } from './causes.js';
import { type Draft, detailOn, quoted, testsIn } from './draft.js';
import { entryOf } from './responses.js';

type CommandRun = ObservationOf<'command'>;

const MAX_MESSAGE = 240;
const USAGE_ERROR = 2;

/** How each command fails, where no example shows it: its status, the line that says why, and the shortest command line. */
export function failureFacts(evidence: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const failed = typed(evidence).filter((run) => run.status !== 0 && !isExemplified(examples, run));
  const shortestFirst = failed.toSorted((a, b) => a.words.join().length - b.words.join().length);
  return [
    ...groupBy(
      shortestFirst,
      ({ status, lines, output }) => `${status} ${lines.length > 0 ? lines : output}`,
    ).values(),
  ].flatMap((group) => {
    const [first] = group;
    const command = first && entryOf(evidence, first, 'command');
    if (!first || !command) return [];
    const message = reasonIn(first.output);
    const cause = caseOf(evidence, group);
    // The same words may succeed after another set-up. Status 2 is for words that are wrong in themselves.
    const [verb, print] = cause || first.status === USAGE_ERROR ? ['exits', 'prints'] : ['can exit', 'print'];
    const prints = message && message.length <= MAX_MESSAGE ? ` and ${print} ${quoted(message)}` : '';
    return detailOn(evidence, command, {
      kind: 'error',
      text: inCase(
        `${quoted(joinWords([first.program, ...first.words]))} ${verb} with ${first.status}${prints}`,
        cause,
      ),
      tests: testsIn(group),
      cause: cause?.text,
      shows: first.lines,
    });
  });
}

/** A hint or an address often follows it. */
function reasonIn(output: string): string | undefined {
  const lines = output.trim().split('\n');
  return (
    lines.findLast((line) => /^\S*error\b/i.test(line)) ?? lines.findLast((line) => !line.includes('://'))
  );
}

function typed({ seen }: FeatureEvidence): CommandRun[] {
  return seen('command').filter(({ at }) => at === null);
}
