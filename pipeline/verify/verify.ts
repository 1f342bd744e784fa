import { lookUp } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Analysis, Cut } from '../analyse/analysis.js';
import { carve } from '../cut/carve.js';
import { type Candidate, type Lessons, shapeCandidate } from '../select/candidate.js';
import type { Refusal } from '../select/refusal.js';
import { screen } from '../select/screen.js';
import { checkAge } from '../select/since.js';
import type { Lesson } from './repair.js';
import { runGates, type Verified } from './run-gates.js';
import { findUnstatable } from './templates.js';

export interface Verdict {
  outcome: Verified | Refusal;
  /** Tests that turned out to flip on the source. No task of the repository may list them. */
  flaky: TestId[];
}

const MAX_ATTEMPTS = 5;

export function verifyCandidate(analysis: Analysis, proposed: Candidate): Promise<Verdict> {
  const { graph, subjects, settings, history } = analysis;
  return verifyCut(analysis, (learnt) => {
    const candidate =
      learnt.length === 0
        ? proposed
        : shapeCandidate(graph, subjects, proposed.anchor, toLessons(analysis, learnt));
    const { hiding } = candidate;
    // A repair may have left mostly old code.
    const tooOld = history && checkAge(history.written(candidate.outermost), settings.since);
    const refusal = tooOld ?? screen(graph, candidate, settings);
    if (hiding.status === 'refused') return refusal ?? hiding;
    return refusal ?? { candidate, hiding, trees: carve(graph, analysis.source, candidate, hiding) };
  });
}

/** The trace only predicts what a cut breaks. Where a run shows otherwise, the cut is planned again with that lesson. */
export async function verifyCut(
  analysis: Analysis,
  plan: (learnt: readonly Lesson[]) => Omit<Cut, 'unfit'> | Refusal,
): Promise<Verdict> {
  const learnt: Lesson[] = [];
  const verdict = (outcome: Verdict['outcome']): Verdict => ({
    outcome,
    flaky: learnt.flatMap((lesson) => (lesson.kind === 'flaky' ? lesson.test : [])),
  });

  async function planWithTemplates(): Promise<ReturnType<typeof plan>> {
    const cut = plan(learnt);
    const staying = 'status' in cut ? [] : await findUnstatable(analysis, cut);
    learnt.push(...staying.map(({ file }): Lesson => ({ kind: 'keep-template', file })));
    return staying.length > 0 ? planWithTemplates() : cut;
  }

  for (let attempts = 1; ; attempts++) {
    const cut = await planWithTemplates();
    if ('status' in cut) return verdict(cut);
    const unfit = new Set(learnt.flatMap((lesson) => ('test' in lesson ? lesson.test : [])));
    const result = await runGates(analysis, { ...cut, unfit });
    if (result.status === 'verified') {
      const excluded = learnt.flatMap((lesson) =>
        lesson.kind === 'exclude' ? { test: lesson.test, reason: lesson.reason } : [],
      );
      return verdict({ ...result, excluded: [...result.excluded, ...excluded] });
    }
    const { lessons = [], ...refused } = result;
    learnt.push(...lessons);
    if (lessons.length === 0 || attempts === MAX_ATTEMPTS) return verdict(refused);
  }
}

function toLessons({ graph }: Analysis, learnt: readonly Lesson[]): Lessons {
  const nodes = (kind: 'keep' | 'stub'): Lessons[typeof kind] =>
    new Set(learnt.flatMap((lesson) => (lesson.kind === kind ? lesson.node : [])));
  const tests = (kind: 'broken' | 'disturbed'): Lessons[typeof kind] =>
    new Set(
      learnt.flatMap((lesson) => (lesson.kind === kind ? lookUp(graph.tests, lesson.testFunction) : [])),
    );
  return {
    keep: nodes('keep'),
    stub: nodes('stub'),
    broken: tests('broken'),
    disturbed: tests('disturbed'),
    keepTemplates: new Set(learnt.flatMap((lesson) => (lesson.kind === 'keep-template' ? lesson.file : []))),
  };
}
