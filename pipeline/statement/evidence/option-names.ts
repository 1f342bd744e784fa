import type { Codebase } from '../../../extractors/seam/codebase.js';
import type { Node } from '../../graph/graph.js';

/** The parameters of a function that have a default. */
export function optionsOf(codebase: Codebase, { id }: Node): string[] {
  const signature = codebase.outline(id).signatures.join();
  const isOptional = (name: string): boolean =>
    /^\w+$/.test(name) && new RegExp(`[(,]\\s*${name}\\s*(=|:[^:]*=)`).test(signature);
  return codebase.internals(id).parameters.filter(isOptional);
}
