import { groupBy } from '../../../base/collections.js';
import type { Edits, Tree, TreeFile } from '../../../tree/tree.js';
import type { CutPlan, DefinitionId, StubBehaviour } from '../../seam/codebase.js';
import { mentioning } from '../../shared/edit/comments.js';
import type { EditedFile } from '../../shared/edit/lines.js';
import { cutList } from '../../shared/edit/lists.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { LinkedModules } from '../graph/project.js';
import type { Declaration, Namespace } from '../graph/symbols.js';
import { ownName } from '../graph/traits.js';
import type { CodeStatement, Module, StatementBlock } from '../syntax/statement.js';
import { cutBlock } from './blocks.js';
import { planRemoval, type Removal } from './removal.js';
import { renameSplices } from './rename.js';
import { bypassBody, replaceBody } from './stubs.js';
import { cutTables } from './tables.js';
import { dropStaleDocstrings, keepSummary } from './test-docstrings.js';

const FILE_HEADER =
  /^#!|coding[:=]|copyright|licen[cs]e|spdx|^\s*#\s*(ruff|flake8|pylint|mypy|pyright|type):/im;
const SWITCH = /^\s*#\s*(fmt|isort|yapf):/m;

/** Deletes definitions in place, with their comments, imports and exports. No other byte changes. */
export function cut(project: LinkedModules, tree: Tree, plan: CutPlan): Edits {
  const removal = planRemoval(project, plan);
  const edits = new Map<string, TreeFile | null>();
  const outermost = [...removal.deleted].filter(
    ({ definition }) => !plan.remove.has(definition.parent ?? ''),
  );
  const mentionsRemoved = mentioning(outermost.map(ownName));

  for (const [path, namespace] of project.namespaces) {
    if (removal.files.has(path)) {
      edits.set(path, null);
      continue;
    }
    const splices = cutModule(namespace, removal, mentionsRemoved);
    if (project.roleOf(path) === 'test')
      splices.push(...mendDocstrings(namespace.module, removal, outermost));
    if (splices.length > 0) edits.set(path, editedFile(tree, namespace.module, splices));
  }
  return edits;
}

export function stub(
  project: LinkedModules,
  tree: Tree,
  ids: ReadonlySet<DefinitionId>,
  behaviour: StubBehaviour,
): Edits {
  const symbols = [...ids].flatMap((id) => project.symbols.get(id) ?? []);
  return new Map(
    [...groupBy(symbols, ({ module }) => module)].map(([module, inModule]) => {
      const statements = inModule.flatMap((symbol) => symbol.statements);
      const splices = statements.flatMap((statement) => bypassBody(module.source, statement, behaviour));
      return [module.path, editedFile(tree, module, splices)];
    }),
  );
}

export function rename(project: LinkedModules, tree: Tree, ids: ReadonlySet<DefinitionId>): Edits {
  const splices = [...renameSplices(project, ids)];
  return new Map(splices.map(([module, inModule]) => [module.path, editedFile(tree, module, inModule)]));
}

function editedFile(tree: Tree, { path, source }: Module, splices: readonly Splice[]): TreeFile {
  return { bytes: source.edited(splices), mode: tree.get(path)?.mode ?? 'file' };
}

/** The source's docstrings stay as they are, since they ask for the feature as its callers do. */
function mendDocstrings(module: Module, removal: Removal, deleted: readonly Declaration[]): Splice[] {
  const names = deleted.filter((symbol) => symbol.module === module).map(ownName);
  if (names.length === 0) return [];
  // A name of one word may be meant as that word.
  const mentionsHidden = mentioning(names.filter((name) => /._|\p{Ll}\p{Lu}/u.test(name)));
  const survives = (statement: CodeStatement): boolean => !removal.statements.has(statement);
  return [...keepSummary(module), ...dropStaleDocstrings(module, survives, mentionsHidden)];
}

function isPermanent(comment: string, row: number): boolean {
  return SWITCH.test(comment) || (row < 3 && FILE_HEADER.test(comment));
}

function cutModule(
  namespace: Namespace,
  removal: Removal,
  mentionsRemoved: EditedFile['mentionsRemoved'],
): Splice[] {
  const { source, body } = namespace.module;
  const file: EditedFile = { source, lineComment: '#', isPermanent, mentionsRemoved };
  const isRemoved = (statement: CodeStatement): boolean => removal.statements.has(statement);
  const droppedImports = new Set(
    namespace.bindings.filter((each) => removal.bindings.has(each)).map(({ entry }) => entry),
  );

  function cutWithin(statement: CodeStatement): Splice[] {
    const { brackets, imports, listed } = statement;
    if (removal.stubs.has(statement) && statement.kind === 'function') return replaceBody(source, statement);
    const isTuple = !brackets || source.text[brackets.end] === ')';
    return [
      ...cutList(file, { items: imports, brackets, isTuple: false }, (entry) => droppedImports.has(entry)),
      ...cutList(file, { items: listed, brackets, isTuple }, (entry) => removal.exports.has(entry)),
      ...statement.blocks.flatMap((block) => cutAll(block, statement)),
    ];
  }

  function cutAll(block: StatementBlock, holder?: CodeStatement): Splice[] {
    const survivors = block.statements.filter((statement) => !isRemoved(statement));
    return [...cutBlock(file, block, holder, isRemoved), ...survivors.flatMap(cutWithin)];
  }
  const listings = removal.listings.filter(({ module }) => module === namespace.module);
  return [...cutAll(body), ...cutTables(file, listings)];
}
