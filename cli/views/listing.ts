import { groupBy } from '../../base/collections.js';
import { describeTally } from '../../dataset/calibration/wording.js';
import type { StoredCandidate } from '../../dataset/read/dataset.js';
import { decisionStatus } from '../../dataset/read/query.js';
import type { TaskSummary } from '../../dataset/read/summary.js';
import { type Cell, count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

const COLUMNS: Record<string, (task: TaskSummary) => Cell> = {
  Task: ({ id }) => id,
  Lines: ({ size }) => size.lines,
  Files: ({ size }) => size.files,
  F2P: ({ tests }) => tests.fail_to_pass,
  P2P: ({ tests }) => tests.pass_to_pass,
  Strength: ({ strength }) => strength?.toFixed(2) ?? null,
  Stratum: ({ stratum }) => stratum,
  Written: ({ written }) => written?.median ?? null,
  Resolved: ({ calibration }) => calibration && describeTally(calibration),
  Decision: (task) => task.decision && decisionStatus(task),
  Title({ title, flags, variant, superseded_by }) {
    const notes = [variant && 'variant', superseded_by && 'superseded', ...flags].filter(Boolean);
    return notes.length > 0 ? `${title} [${notes.join(', ')}]` : title;
  },
};

const LEGEND = `F2P: tests that fail until the feature is there. P2P: tests that must go on passing.
Strength: the share of mutants that the tests catch. Stratum: from S1, the most constrained, to S4.`;

/** Leaves out the columns that are empty for every task, and the dates unless they are asked for. */
export function taskTable(tasks: readonly TaskSummary[], withDates = false): string {
  const filled = Object.entries(COLUMNS).filter(
    ([heading, cell]) => (withDates || heading !== 'Written') && tasks.some((task) => cell(task) !== null),
  );
  const header = filled.map(([heading]) => heading);
  const rows = tasks.map((task) => filled.map(([, cell]) => cell(task)));
  return table(header, rows);
}

export function describeTasks(tasks: readonly TaskSummary[], withDates = false): Paragraph[] {
  const legend = [
    tasks.length > 0 && LEGEND,
    withDates && tasks.some(({ written }) => written) && "Written: the median day of the solution's lines.",
    tasks.some(({ calibration }) => calibration) && 'Resolved: of the attempts that "calibrate" recorded.',
    tasks.some(({ superseded_by }) => superseded_by) &&
      'Superseded: the splits hold the feature at a later commit.',
  ];
  return [taskTable(tasks, withDates), legend.filter(Boolean).join('\n'), `${count(tasks.length, 'task')}.`];
}

export function describeCandidates({ candidates }: { candidates: StoredCandidate[] }): Paragraph[] {
  const byRepository = [...groupBy(candidates, ({ repo }) => repo.dir)].map(([dir, group]) => {
    const rows = group.map(({ feature, lines, tests, verdict, task, reason, detail }) => [
      ...[feature, lines, tests, verdict],
      task ?? [reason, detail].filter(Boolean).join(': '),
    ]);
    return section(dir, table(['Feature', 'Lines', 'Tests', 'Verdict', 'Task or reason'], rows));
  });
  return [...byRepository, `${count(candidates.length, 'candidate')}.`];
}
