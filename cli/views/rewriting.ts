import { describeTokens, type Tokens } from '../../execution/model/tokens.js';
import type { Rewritten } from '../../pipeline/author/rewrite.js';
import { count, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';

export function describeRewriting(outcomes: readonly Rewritten[], total: Tokens): Paragraph[] {
  const rows = outcomes.map(({ task, status, tries, tokens }) => [
    task.id,
    status,
    tries,
    tokens.input + tokens.output,
    task.title,
  ]);
  const have = (status: Rewritten['status']): number =>
    outcomes.filter((each) => each.status === status).length;
  return [
    table(['Task', 'Statement', 'Tries', 'Tokens', 'Title'], rows),
    `Revised ${have('revised')} of ${count(outcomes.length, 'statement')}, with ${describeTokens(total)}.`,
    have('curated') > 0 && "A curator's revision is replaced only if you name its task.",
    have('failed') > 0 && 'A task that failed keeps its statement. Run the command again to retry it.',
  ];
}
