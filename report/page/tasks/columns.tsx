import type { ComponentChildren } from 'preact';
import { describeTally } from '../../../dataset/calibration/wording.js';
import { decisionStatus, SORT_KEYS, type SortValue } from '../../../dataset/read/query.js';
import { explainFlag } from '../../../dataset/schema/flags.js';
import type { Index, Row } from '../../data.js';
import { number, percent } from '../shared/format.js';
import { taskLink } from '../shared/route.js';
import { Badge } from '../shared/widgets.js';

export interface Column {
  heading: string;
  value(task: Row): SortValue;
  /** `isPending` is true while the task's mark is not recorded. */
  cell(task: Row, isPending: boolean): ComponentChildren;
  /** `main` columns stay where there is little room. */
  kind: 'main' | 'text' | 'number';
}

function numeric(heading: string, value: (task: Row) => number | null, show = number): Column {
  const cell = (task: Row): string => {
    const shown = value(task);
    return shown === null ? '' : show(shown);
  };
  return { heading, value, cell, kind: 'number' };
}

function outcome(words: string | null | undefined): ComponentChildren {
  if (!words) return null;
  const [status = '', more] = words.split(': ');
  return (
    <>
      <Badge word={status} />
      {more}
    </>
  );
}

/** Columns that no task fills are left out. */
export function columnsOf({ tasks, runs }: Index): Column[] {
  const columns: Column[] = [
    {
      heading: 'Task',
      kind: 'main',
      value: ({ title }) => title.toLowerCase(),
      cell: ({ id, title, repo, size, variant, superseded_by }) => (
        <>
          <a href={taskLink(id)}>{title}</a> {variant && <Badge word="variant" />}
          {superseded_by && <Badge word="superseded" />}
          <small>
            {repo.name} · {number(size.lines)} lines
          </small>
        </>
      ),
    },
    { heading: 'Repository', kind: 'text', value: ({ repo }) => repo.name, cell: ({ repo }) => repo.name },
    numeric('Level', ({ level }) => level),
    numeric('Lines', SORT_KEYS.size),
    numeric('Files', SORT_KEYS.files),
    numeric('Tests', SORT_KEYS.tests),
    numeric('Strength', SORT_KEYS.strength, percent),
    { heading: 'Stratum', kind: 'text', value: SORT_KEYS.stratum, cell: SORT_KEYS.stratum },
    { heading: 'Written', kind: 'number', value: SORT_KEYS.written, cell: SORT_KEYS.written },
    {
      heading: 'Resolved',
      kind: 'number',
      value: SORT_KEYS.resolved,
      cell: ({ calibration }) => calibration && describeTally(calibration),
    },
    ...runs.map(
      ({ name }, run): Column => ({
        heading: `Run ${name}`,
        kind: 'text',
        value: ({ scores }) => (scores[run] ? scores[run].resolvedRate + scores[run].passRate : null),
        cell: ({ outcomes }) => outcome(outcomes[run]),
      }),
    ),
    {
      heading: 'Flags',
      kind: 'text',
      value: SORT_KEYS.flag,
      cell: ({ flags }) =>
        flags.map((flag) => <Badge key={flag} word={flag} tone="warn" title={explainFlag(flag)} />),
    },
    {
      heading: 'Decision',
      kind: 'main',
      value: SORT_KEYS.decision,
      cell: (task, isPending) =>
        (task.decision || isPending) && (
          <Badge word={decisionStatus(task)} tone={isPending ? 'pending' : undefined} />
        ),
    },
  ];
  return columns.filter(({ value }) => tasks.some((task) => value(task) !== null));
}
