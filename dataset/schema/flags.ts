// Kept apart from the schemas, so that the command line and the report's page need not load zod.

export const GUESSABLE = 'guessable';

/** With one of these, a correct solution may fail. */
export const UNFAIR_FLAGS: readonly string[] = ['thin-spec', 'white-box', 'only-flaky-tests'];

const MEANINGS: ReadonlyMap<string, string> = new Map([
  ['thin-spec', 'the full statement leaves out something on which hidden tests depend'],
  ['white-box', 'many hidden tests need private names, so the statement gives those'],
  ['unguarded', 'it has no pass-to-pass test, or most of its hidden tests are not graded'],
  ['near-copy', 'the workspace holds code that is close to the solution'],
  ['env-copy', 'an installed package holds a copy of part of the solution'],
  ['weak-tests', 'the hidden tests catch fewer than half of the mutants'],
  ['only-flaky-tests', 'every fail-to-pass test is quarantined'],
  [GUESSABLE, 'it was resolved from fuzzy-1, with no oracle and no visible test'],
]);

/** Undefined for a flag of a later version. */
export function explainFlag(flag: string): string | undefined {
  return MEANINGS.get(flag);
}
