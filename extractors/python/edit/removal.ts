import type { CutPlan } from '../../seam/codebase.js';
import { findListings, type Listing, referencesWithin, wholeStatements } from '../graph/listings.js';
import type { LinkedModules } from '../graph/project.js';
import type { Declaration, ImportBinding, Namespace } from '../graph/symbols.js';
import type { ExportedName } from '../syntax/exports.js';
import type { Reference } from '../syntax/references.js';
import { allStatements, type CodeStatement, contentsOf, type StatementBlock } from '../syntax/statement.js';
import { bindingsOf, isEmptied, isEmptiedFile } from './emptied.js';
import { isBroken, isDangling, leadsNowhere } from './imports.js';

/** All that a cut takes out: the definitions that were asked for, and what would be left dangling. */
export interface Removal {
  statements: Set<CodeStatement>;
  stubs: Set<CodeStatement>;
  /** Definitions whose names are gone, unlike those of stubs. */
  deleted: Set<Declaration>;
  bindings: Set<ImportBinding>;
  exports: Set<ExportedName>;
  files: Set<string>;
  /** Entries that go from statements which stay, and the names that those statements used only there. */
  listings: Listing[];
  references: Set<Reference>;
}

export function planRemoval(project: LinkedModules, plan: CutPlan): Removal {
  const unregistered = findListings(project, plan.unregister ?? new Set());
  const listings = unregistered.filter((listing) => wholeStatements(listing).length === 0);
  const removal: Removal = {
    statements: new Set(),
    stubs: new Set(),
    deleted: new Set(),
    bindings: new Set(),
    exports: new Set(),
    files: new Set(),
    listings,
    references: new Set(referencesWithin(listings)),
  };
  for (const statement of unregistered.flatMap(wholeStatements)) markStatement(removal, statement);
  for (const symbol of [...plan.remove].flatMap((id) => project.symbols.get(id) ?? [])) {
    if (plan.stub.has(symbol.definition.id)) markStub(removal, symbol);
    else markDeleted(removal, symbol);
  }

  // Each removal may leave more behind: a file, its importers, an emptied `if`, the import that the `if` used.
  for (let before = -1; before !== countOf(removal); ) {
    before = countOf(removal);
    for (const namespace of project.namespaces.values()) {
      for (const binding of namespace.bindings) {
        if (isDangling(binding, project, removal)) removal.bindings.add(binding);
      }
      markExports(namespace, project, removal);
      markEmptied(namespace.module.body, namespace, removal);
      if (isEmptiedFile(namespace, project, removal)) markFile(removal, namespace);
    }
  }
  for (const namespace of project.namespaces.values()) {
    spareBranchImports(namespace, project, removal);
    markLoneFuture(namespace, removal);
  }
  return removal;
}

function countOf({ statements, bindings, files }: Removal): number {
  return statements.size + bindings.size + files.size;
}

function markDeleted(removal: Removal, symbol: Declaration): void {
  removal.deleted.add(symbol);
  for (const statement of symbol.statements) if (statement.ownsLines) markStatement(removal, statement);
}

/** A class loses its documentation, and the statements in its body that define nothing, since they may use its members. */
function markStub(removal: Removal, { statements }: Declaration): void {
  for (const statement of statements) {
    removal.stubs.add(statement);
    if (statement.kind === 'function') for (const view of contentsOf(statement)) markStatement(removal, view);
    for (const inner of statement.blocks[0]?.statements ?? []) {
      if ((inner.kind === 'docstring' || inner.kind === 'other') && inner.ownsLines)
        markStatement(removal, inner);
    }
  }
}

function markStatement(removal: Removal, statement: CodeStatement): void {
  removal.statements.add(statement);
  for (const inner of contentsOf(statement)) removal.statements.add(inner);
}

function markFile(removal: Removal, { module, bindings }: Namespace): void {
  removal.files.add(module.path);
  for (const statement of module.body.statements) markStatement(removal, statement);
  for (const binding of bindings) removal.bindings.add(binding);
}

function markExports({ module, listed }: Namespace, project: LinkedModules, removal: Removal): void {
  if (!listed) return;
  const folder = module.path.replace(/__init__\.py$/, '');
  for (const entry of [...allStatements(module.body)].flatMap((statement) => statement.listed)) {
    const resolved = project.resolver.fromModule(module.path, [entry.name]);
    if (leadsNowhere(resolved, removal) || removal.files.has(`${folder}${entry.name}.py`))
      removal.exports.add(entry);
  }
}

function markEmptied(block: StatementBlock, namespace: Namespace, removal: Removal): void {
  for (const statement of block.statements) {
    if (removal.statements.has(statement)) continue;
    for (const inner of statement.blocks) markEmptied(inner, namespace, removal);
    if (statement.ownsLines && isEmptied(statement, namespace, removal)) markStatement(removal, statement);
  }
}

/** A file that stays only to be imported has no code left for a `__future__` import to act on. */
function markLoneFuture({ module: { body, source } }: Namespace, removal: Removal): void {
  const left = body.statements.filter((each) => !removal.statements.has(each) && each.kind !== 'docstring');
  const isFuture = ({ header }: CodeStatement): boolean => source.slice(header).startsWith('from __future__');
  if (body.statements.some((each) => removal.statements.has(each)) && left.every(isFuture))
    for (const statement of left) markStatement(removal, statement);
}

/** A conditional that stays keeps unused imports where a branch would be empty, or a `try` could not fail. */
function spareBranchImports(namespace: Namespace, project: LinkedModules, removal: Removal): void {
  const survives = (statement: CodeStatement): boolean => !removal.statements.has(statement);
  const conditionals = [...allStatements(namespace.module.body)].filter(({ kind }) => kind === 'conditional');

  for (const { statements, guard } of conditionals.filter(survives).flatMap(({ blocks }) => blocks)) {
    if (statements.filter(({ kind }) => guard !== 'try' || kind === 'import').some(survives)) continue;
    for (const binding of bindingsOf(statements, namespace)) {
      if (isBroken(binding, project, removal) && guard !== 'try') continue;
      removal.bindings.delete(binding);
      removal.statements.delete(binding.statement);
    }
  }
}
