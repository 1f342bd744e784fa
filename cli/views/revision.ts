import type { Task } from '../../dataset/schema/task.js';
import type { StatementReset } from '../../dataset/write/reset-statement.js';
import type { Objection, RevisionOutcome } from '../../pipeline/revise/curator.js';
import { columns, count } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

type StatementSummary = Pick<Task, 'id' | 'title' | 'statement_by' | 'digest' | 'spec_coverage' | 'flags'>;

export function summariseStatement(task: Task): StatementSummary {
  const { id, title, statement_by = 'generated', digest, spec_coverage, flags } = task;
  return { id, title, statement_by, digest, spec_coverage, flags };
}

/** One line for each problem, in the form that editors can jump to. */
export function describeRefusal(file: string, problems: readonly Objection[]): string {
  const lines = problems.map(({ gate, line, message }) => `${file}:${line}: ${gate}: ${message}`);
  return [...lines, 'error: The gates refuse the revision. Nothing was changed.'].join('\n');
}

export function describeRevision({ status, task }: RevisionOutcome): Paragraph[] {
  if (status === 'refused') return [];
  if (status === 'unchanged')
    return [`The file says what the statement of ${task.id} says. Nothing was changed.`];
  const thin = task.gates.literals?.thin;
  const shares = Object.entries(task.spec_coverage).map(([level, share]) => [
    level,
    `${Math.round(share * 100)}%`,
  ]);
  return [
    `The revision of ${task.id} passed the gates, and is stored.`,
    columns([['Level', 'Share of the facts that tests need'], ...shares]),
    typeof thin === 'string' && `The task is flagged thin-spec: ${thin}.`,
  ];
}

export function describeReset({ task, reset, forgotten }: StatementReset): Paragraph[] {
  if (reset.length > 0) return [reset.map((id) => `${id} has its generated statement again.`).join('\n')];
  const deleted = `Deleted ${count(forgotten, 'revision')} that no longer applied to it.`;
  return [`${task.id} has its generated statement. ${forgotten > 0 ? deleted : 'Nothing was changed.'}`];
}
