import { join } from 'node:path';
import { RUN_FILES } from '../../evaluation/run/layout.js';
import type { Report, Scores } from '../../evaluation/run/report.js';
import type { Result } from '../../evaluation/run/result.js';
import { shortPath } from '../terminal/invocation.js';
import { type Cell, count, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';
import { describeAttempt } from './diagnosis.js';
import { rateWithin, scoreTable } from './rates.js';

/** The terminal explains only this many. `report.json` has them all. */
const EXPLAINED_ATTEMPTS = 10;

export function describeReport(report: Report, out: string | undefined): Paragraph[] {
  const { results, claims, pass_at_k } = report;
  const notable = results.filter((result) => results.length === 1 || isNotable(result));
  const unexplained = notable.length - EXPLAINED_ATTEMPTS;
  const graded = new Set(results.map(({ instance_id }) => instance_id)).size;
  const statuses = Object.entries(report.statuses).filter(([, attempts]) => attempts > 0);
  const doubted = results.filter(
    ({ status, suspicious }) => status === 'resolved' && suspicious?.length,
  ).length;
  const chances = pass_at_k.map(({ k, tasks, rate, interval }) => [k, tasks, rateWithin(rate, interval)]);
  return [
    table(['Task', 'Attempt', 'Status', 'Hidden tests', 'Regressions'], results.map(resultRow)),
    ...notable.slice(0, EXPLAINED_ATTEMPTS).map(describeAttempt),
    unexplained > 0 && `The report explains ${count(unexplained, 'more attempt')}.`,
    results.length > 1 && scoreTable('', scoreGroups(report)),
    chances.length > 1 && table(['k', 'Tasks', 'pass@k'], chances),
    [
      `Graded ${graded} of the dataset's ${count(report.dataset_tasks, 'task')}: ${statuses.map(([status, attempts]) => `${attempts} ${status}`).join(', ')}.`,
      report.statuses.error > 0 &&
        'Errors are the fault of the machine or the provider, and count in no rate. Run again to retry them.',
      doubted > 0 &&
        `Read the patches of ${count(doubted, 'attempt')} that resolved and ${doubted > 1 ? 'are' : 'is'} suspicious.`,
      claims.made > 0 &&
        `The tests deny ${claims.denied} of ${count(claims.made, 'claim')} to have finished.`,
      out && `Report: ${shortPath(join(out, RUN_FILES.report))}`,
    ]
      .filter(Boolean)
      .join('\n'),
  ];
}

function isNotable({ status, ignored_files, suspicious = [], excused = [], diagnosis }: Result): boolean {
  if (status === 'missing') return false;
  return (
    status !== 'resolved' ||
    ignored_files.length + suspicious.length + excused.length > 0 ||
    Boolean(diagnosis?.checks.some((check) => check.status !== 'passed'))
  );
}

function resultRow({ instance_id, n_attempt, status, fail_to_pass, pass_to_pass }: Result): Cell[] {
  const total = fail_to_pass.passed.length + fail_to_pass.failed.length;
  const hidden = total > 0 ? `${fail_to_pass.passed.length} of ${total}` : null;
  return [instance_id, n_attempt, status, hidden, pass_to_pass.failed.length];
}

/** A breakdown into one group would only repeat the total. */
function scoreGroups(report: Report): (Scores & { name: string })[] {
  const { level, repository, stratum } = report.by;
  const breakdowns = Object.entries({ 'Level ': level, '': repository, 'Stratum ': stratum })
    .filter(([, groups]) => Object.keys(groups).length > 1)
    .flatMap(([prefix, groups]) =>
      Object.entries(groups).map(([key, each]) => ({ ...each, name: prefix + key })),
    );
  return [{ ...report, name: 'All' }, ...breakdowns];
}
