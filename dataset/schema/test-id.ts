/**
 * `file::title[case]`, in every language. A group, such as a class, adds a `::group` before the title. The `[case]`
 * tells apart the runs of one test function, so a language whose titles may hold `[` or `::` must escape them.
 */
export type TestId = string;

export function fileOfTest(test: TestId): string {
  return test.split('::', 1)[0] ?? test;
}

/** A test's id without its case. */
export function functionOfTest(test: TestId): string {
  const bracket = test.indexOf('[', test.indexOf('::'));
  return bracket < 0 || !test.includes('::') ? test : test.slice(0, bracket);
}

export function countFunctions(tests: readonly TestId[]): number {
  return new Set(tests.map(functionOfTest)).size;
}

/** Whether `scope` is this test, or its function, group or file. */
export function isInScope(test: TestId, scope: string): boolean {
  return test.startsWith(scope) && /^($|::|\[)/.test(test.slice(scope.length));
}

/** Any text as a title or a group in an id. Two that become the same are taken for repeats. */
export function escapeTitle(title: string): string {
  const plain = title.replaceAll('[', '(').replaceAll(']', ')').replace(/:+/g, ':');
  return plain.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').replace(/^[ :]+|[ :]+$/g, '') || '(untitled)';
}
