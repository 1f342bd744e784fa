import type { Gate } from '../../dataset/schema/task.js';

export function isStated(statement: string, literal: string): boolean {
  return plainRuns(literal).every((run) => statement.includes(run));
}

export function judgeLiterals(literals: readonly string[], statement: string): Gate {
  const missing = literals.filter((literal) => !isStated(statement, literal));
  return missing.length > 0
    ? {
        status: 'failed',
        summary: `the statement omits ${JSON.stringify(missing[0])}, which a test demands`,
        missing,
      }
    : {
        status: 'passed',
        summary: `the statement gives all ${literals.length} literals that only the removed code and the tests have`,
        literals,
      };
}

/** The parts of a text that read the same however a text is quoted and escaped. */
function plainRuns(literal: string): string[] {
  return literal.split(/[\\'"{}\p{C}\p{Z}]+/u).filter(Boolean);
}
