import { groupBy } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';

/** One session, with one import for each module and then the definitions. */
export function showSetUp(statements: readonly string[]): string {
  const imports = statements.filter((code) => /^(from|import) /.test(code));
  // Tests import one name from a package, or from the module behind it.
  const byName = groupBy(
    imports.toSorted(),
    (line) => /^from (\w+)\S* import (\w+)$/.exec(line)?.slice(1).join() ?? line,
  );
  const firsts = [...byName.values()].map(([first]) => first);
  const byModule = groupBy(firsts, (line) => /^from \S+ import (?!\*)/.exec(line)?.[0] ?? line);
  const joined = [...byModule].map(
    ([start, group]) => start + group.map((line) => line.slice(start.length)).join(', '),
  );
  const all = [...joined, ...statements.filter((code) => !imports.includes(code))];
  return codeBlock(all.map(withPrompts).join('\n'), 'pycon');
}

export function withPrompts(code: string): string {
  return `>>> ${code.replace(/\n+/g, '\n').replaceAll('\n', '\n... ')}`;
}
