import { groupBy } from '../../../base/collections.js';
import { codeBlock } from '../../../base/markdown.js';

const NAMED_IMPORT = /^((?:import|const) \{ )(.+)( \} (?:from |= require\().+)$/;

/** One block, in which the names that come from one module share a line. */
export function showSetUp(lines: readonly string[]): string {
  const isImport = (line: string): boolean => /^import |^const [^\n(]+ = require\(/.test(line);
  const byModule = groupBy(lines.filter(isImport), (line) => line.replace(NAMED_IMPORT, '$1$3'));
  const imports = [...byModule.values()].map((group) => {
    const names = group.map((line) => line.replace(NAMED_IMPORT, '$2')).sort();
    return group[0].replace(NAMED_IMPORT, (_, start, __, end) => start + names.join(', ') + end);
  });
  const blocks = [imports.join('\n'), lines.filter((line) => !isImport(line)).join('\n')];
  return codeBlock(blocks.filter(Boolean).join('\n\n'), 'ts');
}
