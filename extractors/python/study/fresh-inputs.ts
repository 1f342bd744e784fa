import { z } from 'zod';
import { stepSchema } from '../../../dataset/schema/fresh-inputs.js';
import type { Environment } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import type { Answers, Questions } from '../../seam/agreement.js';
import type { FreshSession } from '../../seam/observation.js';
import { withoutLocal } from '../../shared/observe/agreement.js';
import { readEvents } from '../../shared/runner/events.js';
import type { TestLauncher } from '../../shared/runner/launcher.js';
import { type EndedProcess, withTestSandbox } from '../../shared/runner/test-sandbox.js';
import { probeLauncher } from './probe-launcher.js';
import { isSteady } from './sessions.js';

const texts = z.array(z.string());
const freshSchema = z.object({
  event: z.literal('fresh'),
  test: z.string(),
  prelude: texts,
  steps: z.array(stepSchema),
  answers: texts,
  changed: texts,
  lines: texts,
  differs: z.array(z.boolean()),
  is_rebuilt: z.boolean(),
});
const answeredSchema = z.object({ event: z.literal('answered'), place: z.int(), answers: texts });

type Found = z.infer<typeof freshSchema>;

/** What they give depends on how an object is built, and tests only check that they work. */
const ARBITRARY = /^(hash|id|dir|vars)\(/;

/** The sessions that a run of `examples` found, for a second run to answer. */
export function foundSessions({ output }: EndedProcess): Found[] {
  return [...readEvents(output.get('examples'), freshSchema)];
}

/** Each asks only what both runs answered alike, and what is not local to this machine or this day. */
export function confirmedSessions(first: EndedProcess, again: EndedProcess): FreshSession[] {
  const second = answersIn(again, 'examples');
  const isLocal = (text: string): boolean => withoutLocal(first.scrub(text)) !== text;
  return foundSessions(first).flatMap((found, place) => {
    const { test, prelude, steps, changed, lines, differs } = found;
    const asking = steps.filter(({ kind }) => kind !== 'run');
    const others = second.get(place) ?? [];
    const isWhole = found.answers.length === asking.length && others.length === asking.length;
    if (!isWhole || steps.some(({ code }) => !isSteady(code) || isLocal(code))) return [];
    const isSure = found.answers.map(
      (answer, index) =>
        answer === others[index] && !isLocal(answer) && !ARBITRARY.test(asking[index]?.code ?? ''),
    );
    const unsure = new Set(asking.filter((_, index) => !isSure[index]));
    if (unsure.size === asking.length || [...unsure].some(({ kind }) => kind === 'raise')) return [];
    return {
      ...{ test, prelude, changed, lines, isRebuilt: found.is_rebuilt },
      steps: steps.map((step) => (unsure.has(step) ? { ...step, kind: 'run' as const } : step)),
      answers: found.answers.filter((_, index) => isSure[index]),
      differs: steps.some((step, index) => differs[index] && step.kind === 'show' && !unsure.has(step)),
    };
  });
}

/** Puts fresh inputs to the code in a tree. */
export function answerInputs(
  environment: Environment,
  tests: TestLauncher,
  tree: Tree,
  { prelude, inputs, limits }: Questions,
): Promise<Answers> {
  const launcher = probeLauncher(tests, { module: 'answers', input: { prelude, inputs } });
  return withTestSandbox(environment, launcher, tree, async (sandbox) =>
    answersIn(await sandbox.launch({ limits }), 'answers'),
  );
}

function answersIn({ output }: EndedProcess, file: string): Answers {
  return new Map(
    [...readEvents(output.get(file), answeredSchema)].map(({ place, answers }) => [place, answers]),
  );
}
