import { expect, test } from 'vitest';
import type { FreshInputs } from '../../../dataset/schema/fresh-inputs.js';
import { measureAgreement } from '../../../evaluation/agreement/measure.js';
import type { Questions } from '../../../extractors/seam/agreement.js';
import type { Grader } from '../../../extractors/seam/grading.js';
import { textFile } from '../../../tree/tree.js';
import { idOf, madeUpTask } from '../../support/many-tasks.js';

const fresh: FreshInputs = {
  format: 1,
  prelude: [],
  inputs: [...'abcd'].map((letter) => ({
    steps: [{ kind: 'show', code: 'f()' }],
    answers: [`secret ${letter}`],
  })),
};

/** A solution is the letters that it answers, and `!` wrecks its sandbox. */
function grading(reference: string) {
  const asked: Questions[] = [];
  const treeOf = (letters: string) => new Map([['code', textFile(letters)]]);
  const answer: Grader['answer'] = async ({ edits }, questions) => {
    asked.push(questions);
    const letters = String(edits.get('code')?.bytes);
    if (letters === '!') throw new Error('The results are too large.');
    return new Map([...letters].map((letter, place) => [place, [`secret ${letter}`]]));
  };
  const grader = { answer } as Grader;
  const common = { task: madeUpTask(idOf('f')).task, before: new Map(), solved: treeOf(reference) };
  const measure = (letters: string) =>
    measureAgreement(grader, { ...common, edits: treeOf(letters) }, fresh, { runSeconds: 1, testSeconds: 1 });
  return { asked, measure };
}

test('a solution that agrees costs one run, which is not given the answers', async () => {
  const { asked, measure } = grading('abcd');
  expect(await measure('abcd')).toEqual({ agreed: 4, asked: 4 });
  expect(asked).toHaveLength(1);
  expect(JSON.stringify(asked)).not.toContain('secret');
});

test('an input that the reference no longer answers alike does not count, and it is asked once', async () => {
  const { asked, measure } = grading('abcx');
  expect(await measure('axcx')).toEqual({ agreed: 2, asked: 3 });
  expect(await measure('a')).toEqual({ agreed: 1, asked: 3 });
  expect(asked).toHaveLength(3);
});

test('wrecking the sandbox is no escape, and a broken machine measures nothing', async () => {
  expect(await grading('abcd').measure('!')).toEqual({ agreed: 0, asked: 4 });
  expect(await grading('!').measure('!')).toBeUndefined();
});
