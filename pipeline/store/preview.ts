import type { Analysis } from '../analyse/analysis.js';
import { countTests } from '../baseline/left-out.js';
import type { Done } from '../job/outcome.js';
import { pickDistinct } from '../select/overlap.js';
import type { Selection } from '../select/select.js';
import { passOver } from '../verify/waves.js';
import { admissionOf } from './admission.js';
import { leftAloneRecords, proposedRecord, refusedRecords } from './candidates.js';

/** The result of a dry run: the candidates that the first wave would verify. */
export function preview(analysis: Analysis, selection: Selection, commit: string): Done {
  const { graph, baseline, settings } = analysis;
  const { ranked, refused } = selection;
  const picked = pickDistinct(ranked, [], settings.maxTasks ?? Number.POSITIVE_INFINITY);
  const others = ranked.filter((candidate) => !picked.includes(candidate));
  const admit = picked.length === 0 ? admissionOf(analysis, selection) : undefined;
  const candidates = [
    ...picked.map(proposedRecord),
    ...refusedRecords([...refused, ...passOver(others, picked)], 1, admit),
    ...leftAloneRecords(graph.codebase),
  ];
  return { status: 'done', commit, tasks: [], candidates, tests: countTests(baseline.record) };
}
