import type { CutPlan } from '../../codebase.js';
import type { Project } from '../graph/project.js';
import { moduleOf } from '../graph/resolver.js';
import type { Binding, Declaration, Namespace } from '../graph/symbols.js';
import { isReExport } from '../graph/traits.js';
import { allStatements, type Block, type Statement } from '../syntax/statement.js';

/** All that a cut takes out: the definitions that were asked for, and what would be left dangling. */
export interface Removal {
  statements: Set<Statement>;
  stubs: Set<Statement>;
  /** Definitions whose names are gone, unlike those of stubs. */
  deleted: Set<Declaration>;
  bindings: Set<Binding>;
  files: Set<string>;
}

export function planRemoval(project: Project, plan: CutPlan): Removal {
  const removal: Removal = {
    statements: new Set(),
    stubs: new Set(),
    deleted: new Set(),
    bindings: new Set(),
    files: new Set(),
  };
  for (const id of plan.remove) {
    const symbol = project.symbols.get(id);
    if (symbol) markSymbol(removal, symbol, plan.stub.has(id));
  }
  const touched = new Set([...removal.deleted].map(({ module }) => module.path));

  // Each removal may leave more behind: a file, its importers, an emptied `if`, the import that the `if` used.
  for (let before = -1; before !== countOf(removal); ) {
    before = countOf(removal);
    for (const namespace of project.namespaces.values()) {
      const dropped = namespace.bindings.filter((binding) => isDangling(binding, project, removal));
      for (const binding of dropped) removal.bindings.add(binding);
      if (dropped.length > 0) touched.add(namespace.module.path);
      if (!touched.has(namespace.module.path)) continue;
      markEmptied(namespace.module.body, namespace, removal);
      if (isSpent(namespace, project, removal)) markFile(removal, namespace);
    }
  }
  return removal;
}

function countOf({ statements, bindings, files }: Removal): number {
  return statements.size + bindings.size + files.size;
}

function markSymbol(removal: Removal, symbol: Declaration, asStub: boolean): void {
  if (!asStub) removal.deleted.add(symbol);
  for (const statement of symbol.statements) {
    if (!asStub) markStatement(removal, statement);
    else removal.stubs.add(statement);
    // A stub says nothing of what is missing; that is the statement's job.
    const [first] = statement.blocks[0]?.statements ?? [];
    if (first?.kind === 'docstring' && first.ownsLines) removal.statements.add(first);
  }
}

function markStatement(removal: Removal, statement: Statement): void {
  removal.statements.add(statement);
  for (const block of statement.blocks)
    for (const inner of allStatements(block)) removal.statements.add(inner);
}

function markFile(removal: Removal, { module, bindings }: Namespace): void {
  removal.files.add(module.path);
  for (const statement of module.body.statements) markStatement(removal, statement);
  for (const binding of bindings) removal.bindings.add(binding);
}

function isInUse(binding: Binding, project: Project, removal: Removal): boolean {
  return [...(project.users.get(binding) ?? [])].some((user) => !removal.statements.has(user));
}

function isDangling(binding: Binding, project: Project, removal: Removal): boolean {
  const target = project.targets.get(binding);
  if (removal.bindings.has(binding) || !binding.statement.ownsLines || !target) return false;
  const isBroken =
    target.symbols.some((symbol) => removal.deleted.has(symbol)) ||
    target.modules.some((module) => removal.files.has(`${module}.py`));
  // A caller that can do without the feature keeps its attempt to import it.
  if (isBroken) return !(binding.guarded && isInUse(binding, project, removal));

  const isOurs = target.modules.length > 0;
  if (binding.entry.local === '*' || isInUse(binding, project, removal)) return false;
  if (isReExport(binding, project) && (isOurs || !binding.module.path.endsWith('__init__.py'))) return false;
  const users = project.users.get(binding);
  if (!users) return false;
  // An import that was unused before is not our scar, and may be there for its side effects.
  const hadUse = [...allStatements(binding.module.body)].some((statement) => users.has(statement));
  return hadUse && !isPassedOn(binding, project, removal);
}

function isPassedOn(binding: Binding, project: Project, removal: Removal): boolean {
  return [...project.targets].some(
    ([other, { bindings }]) =>
      bindings.includes(binding) && other !== binding && !removal.bindings.has(other),
  );
}

/** Marks the imports that have no name left, and the conditionals that have no statement left. */
function markEmptied(block: Block, namespace: Namespace, removal: Removal): void {
  for (const statement of block.statements) {
    for (const inner of statement.blocks) markEmptied(inner, namespace, removal);
    const contents = statement.blocks
      .flatMap(({ statements }) => statements)
      .filter(({ kind }) => kind !== 'filler');
    const isEmptied =
      statement.kind === 'import'
        ? namespace.bindings.every(
            (binding) => binding.statement !== statement || removal.bindings.has(binding),
          )
        : statement.kind === 'conditional' &&
          contents.length > 0 &&
          contents.every((inner) => removal.statements.has(inner));
    if (isEmptied) markStatement(removal, statement);
  }
}

/** Whether nothing of a file is left but its trimmings, and no code that stays has to import it. */
function isSpent({ module, symbols }: Namespace, project: Project, removal: Removal): boolean {
  if (
    module.path.endsWith('__init__.py') ||
    ![...symbols.values()].some((symbol) => removal.deleted.has(symbol))
  ) {
    return false;
  }
  const isTrimming = (statement: Statement): boolean =>
    removal.statements.has(statement) ||
    ['import', 'exports', 'docstring', 'filler', 'conditional'].includes(statement.kind);
  if (![...allStatements(module.body)].every(isTrimming)) return false;

  return ![...project.targets].some(
    ([binding, { modules }]) =>
      binding.module !== module &&
      modules.includes(moduleOf(module.path)) &&
      !binding.guarded &&
      !removal.bindings.has(binding) &&
      binding.entry.local !== '*' &&
      isInUse(binding, project, removal),
  );
}
