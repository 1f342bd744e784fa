import { sum } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { applyEdits, editsBetween, type Tree, type TreeFile } from '../../../tree/tree.js';
import type { CodeGrowth, Review, Submission } from '../../seam/grading.js';

export type NameKind =
  /** `parameters` has what a caller depends on: names, order, rest parameters, and which have a default. */
  | { kind: 'function'; parameters: string }
  /** `origins` are its decorators and bases, which may bring members of their own. */
  | { kind: 'class'; origins: string }
  | { kind: 'import'; original: string }
  | { kind: 'value' };

/** The parts of a module by which solutions are compared. */
export interface ModuleShape {
  /** By qualified name. An import of all names binds `*`. */
  names: Map<string, NameKind>;
  codeLines: number;
  complexity: number;
}

/** What a language must provide to have solutions reviewed. */
export interface ShapeReader {
  isSource(path: string): boolean;
  /** Whether the file passes its folder's names on. */
  isIndex(path: string): boolean;
  /** Undefined for a file that cannot be parsed. A missing file is an empty one. */
  readShape(file: TreeFile | undefined): ModuleShape | undefined;
}

/** A tree's modules, parsed as they are asked for. */
interface ParsedTree {
  shape(file: string): ModuleShape | undefined;
  /** The modules that differ from the workspace's. */
  changed: string[];
}

export function review({ task, before, solved, edits }: Submission, reader: ShapeReader): Review {
  const open = (tree: Tree): ParsedTree => ({
    shape: oncePer((file: string) => reader.readShape(tree.get(file))),
    changed: [...editsBetween(before, tree).keys()].filter(reader.isSource),
  });
  const [workspace, reference, prediction] = [open(before), open(solved), open(applyEdits(before, edits))];
  const defined = task.removed
    .filter((removed) => removed.interface)
    .map(({ file, name }) => ({ file, name }));
  const exported = reference.changed
    .filter(reader.isIndex)
    .flatMap((file) => defined.map(({ name }) => ({ file, name })))
    .filter(({ file, name }) => reference.shape(file)?.names.get(name)?.kind === 'import');

  return {
    interface: compareInterface([...defined, ...exported], reference, prediction),
    size: { prediction: growth(workspace, prediction), reference: growth(workspace, reference) },
  };
}

function compareInterface(
  required: readonly { file: string; name: string }[],
  reference: ParsedTree,
  prediction: ParsedTree,
): Review['interface'] {
  const report: Review['interface'] = { missing: [], different: [] };
  for (const { file, name } of required) {
    const model = reference.shape(file);
    const expected = model?.names.get(name);
    if (!model || !expected) continue;
    const found = find(prediction, file, name, model);
    if (found === 'missing') report.missing.push({ file, name });
    else if (
      found?.kind === 'function' &&
      expected.kind === 'function' &&
      found.parameters !== expected.parameters
    )
      report.different.push({ file, name, expected: expected.parameters, found: found.parameters });
  }
  return report;
}

/** Undefined where reading cannot tell, and for a member of a class that is missing itself. */
function find(
  source: ParsedTree,
  file: string,
  name: string,
  model: ModuleShape,
): NameKind | 'missing' | undefined {
  const [head = '', ...members] = name.split('.');
  const own = source.shape(file)?.names;
  const outer = own?.get(head);
  if (!own || !outer) return !own || own.has('*') || members.length > 0 ? undefined : 'missing';

  // A solution may define a name in a module of its own, and import it where it is expected.
  const original = outer.kind === 'import' ? outer.original : head;
  const defines = (names: ModuleShape['names'] | undefined): boolean =>
    (names?.get(original)?.kind ?? 'import') !== 'import';
  const home = defines(own) ? own : source.changed.map((other) => source.shape(other)?.names).find(defines);
  const path = [original, ...members];
  const binding = home?.get(path.join('.'));
  if (binding) return binding;

  const holder = home?.get(path.slice(0, -1).join('.'));
  const expected = model.names.get([head, ...members].slice(0, -1).join('.'));
  const isAlike =
    holder?.kind === 'class' && expected?.kind === 'class' && holder.origins === expected.origins;
  return isAlike ? 'missing' : undefined;
}

function growth(workspace: ParsedTree, solution: ParsedTree): CodeGrowth | null {
  const changes = solution.changed.flatMap((file) => {
    const [before, after] = [workspace.shape(file), solution.shape(file)];
    return before && after ? [{ before, after }] : [];
  });
  if (changes.length < solution.changed.length) return null;
  return {
    files: changes.length,
    code_lines: sum(changes.map(({ before, after }) => after.codeLines - before.codeLines)),
    complexity: sum(changes.map(({ before, after }) => after.complexity - before.complexity)),
  };
}
