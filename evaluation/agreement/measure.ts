import { isDeepStrictEqual } from 'node:util';
import { oncePer } from '../../base/once-per.js';
import type { FreshInput, FreshInputs } from '../../dataset/schema/fresh-inputs.js';
import type { Grader, Submission } from '../../extractors/seam/grading.js';
import type { TimeLimits } from '../../extractors/seam/test-run.js';
import { editsBetween } from '../../tree/tree.js';

export interface Agreement {
  agreed: number;
  /** The inputs that count. */
  asked: number;
}

/** For each grader, by task: the places of the inputs that the reference no longer answers as it did. */
const staleInputs = oncePer((_: Grader) => new Map<string, ReadonlySet<number>>());

/** Undefined where nothing can be measured. */
export async function measureAgreement(
  grader: Grader,
  submission: Submission,
  fresh: FreshInputs,
  limits: TimeLimits,
): Promise<Agreement | undefined> {
  const { prelude, inputs } = fresh;
  if (!grader.answer) return undefined;
  const questions = { prelude, inputs: inputs.map(({ steps }) => steps), limits };
  async function wrongIn(edits: Submission['edits']): Promise<number[]> {
    // Code that wrecks its sandbox has answered nothing. If the machine is at fault, the reference fails too.
    const given = await grader.answer?.({ ...submission, edits }, questions).catch(() => undefined);
    const isRight = ({ answers }: FreshInput, place: number): boolean =>
      isDeepStrictEqual(given?.get(place), answers);
    return inputs.flatMap((input, place) => (isRight(input, place) ? [] : place));
  }

  const wrong = await wrongIn(submission.edits);
  if (wrong.length === 0) return shareOf(inputs.length, 0);
  // An answer may depend on the day, or on the version of the interpreter.
  const { task, before, solved } = submission;
  const stale = staleInputs(grader).get(task.id) ?? new Set(await wrongIn(editsBetween(before, solved)));
  if (stale.size < inputs.length) staleInputs(grader).set(task.id, stale);
  return shareOf(inputs.length - stale.size, wrong.filter((place) => !stale.has(place)).length);
}

function shareOf(asked: number, wrong: number): Agreement | undefined {
  return asked > 0 ? { asked, agreed: asked - wrong } : undefined;
}
