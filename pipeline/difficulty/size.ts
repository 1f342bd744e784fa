import { sum } from '../../base/collections.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import { addedLines } from '../../tree/patch-lines.js';

export function measurePatch(patch: Buffer, codebase: Codebase): Task['size'] {
  const added = [...addedLines(patch)];
  const codeLines = added.map(([file, lines]) => {
    const code = codebase.codeLines(file);
    return lines.filter((line) => code.has(line)).length;
  });
  return {
    lines: sum(added.map(([, lines]) => lines.length)),
    code_lines: sum(codeLines),
    files: added.length,
  };
}
