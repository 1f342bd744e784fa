import type { Codebase } from '../../../extractors/seam/codebase.js';
import type { Node } from '../../graph/graph.js';

/** Brackets with none inside them, a text, or an arrow. None of their commas or signs is the list's own. */
const NESTED = /\([^()[\]{}]*\)|\[[^()[\]{}]*\]|\{[^()[\]{}]*\}|'[^']*'|"[^"]*"|=>/g;

/** The parameters of a function that may be left out. */
export function optionsOf(codebase: Codebase, { id, ownName }: Node): string[] {
  const { parameters } = codebase.internals(id);
  const listed = codebase.outline(id).signatures.flatMap((signature) => {
    const start = signature.indexOf('(', Math.max(0, signature.lastIndexOf(`${ownName}(`)));
    return flattened(signature.slice(start + 1))
      .split(')', 1)
      .join()
      .split(',');
  });
  return parameters.filter((name) =>
    listed.some((each) => /\w+/.exec(each)?.[0] === name && /=|^\W*\w+\?/.test(each)),
  );
}

function flattened(code: string): string {
  const less = code.replace(NESTED, '');
  return less === code ? code : flattened(less);
}
