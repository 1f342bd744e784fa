import { posix } from 'node:path';
import type { Definition } from '../../seam/codebase.js';
import { fixtureDecorator } from './fixtures.js';
import type { Links } from './links.js';
import type { Resolver } from './resolver.js';
import type { Declaration, ImportBinding, SymbolTable } from './symbols.js';

const TEST_HOOK = /^(pytest_\w+|pytestmark|collect_ignore\w*|load_tests|(async)?(set_?up|tear_?down)\w*)$/i;

/** Fills in what only the whole project can tell: what is public, and what is used without being named. */
export function markTraits(table: SymbolTable, resolver: Resolver, links: Links): void {
  const reExported = new Set(
    [...links.targets].flatMap(([binding, { symbols }]) => (isReExport(binding, table) ? symbols : [])),
  );
  // Classes come before their members.
  for (const symbol of table.symbols.values()) {
    const holder = table.symbols.get(symbol.definition.parent ?? '');
    symbol.definition.visibility = visibilityOf(symbol, holder, table, reExported);
    symbol.definition.implicit ||= isImplicit(symbol, holder);
    markOverrides(symbol, resolver);
  }
}

/** Whether an import is there for other modules to use. */
export function isReExport({ entry, module }: ImportBinding, table: SymbolTable): boolean {
  if (table.namespaces.get(module.path)?.listed?.has(entry.local)) return true;
  if (entry.hasAlias && entry.local === (entry.name ?? entry.module.join('.'))) return true;
  return posix.basename(module.path) === '__init__.py' && !entry.local.startsWith('_');
}

export function ownName({ definition }: Declaration): string {
  return definition.name.slice(definition.name.lastIndexOf('.') + 1);
}

function isSpecial(name: string): boolean {
  return /^__\w+__$/.test(name);
}

function visibilityOf(
  symbol: Declaration,
  holder: Declaration | undefined,
  table: SymbolTable,
  reExported: ReadonlySet<Declaration>,
): Definition['visibility'] {
  const name = ownName(symbol);
  const listed = table.namespaces.get(symbol.module.path)?.listed;
  if (name.startsWith('_') && !isSpecial(name)) return 'private';
  if (holder) return ['exported', 'public'].includes(holder.definition.visibility) ? 'public' : 'internal';
  if (reExported.has(symbol) || listed?.has(name)) return 'exported';
  return /(^|\/)_(?!_)/.test(symbol.module.path) ? 'internal' : 'public';
}

function isImplicit(symbol: Declaration, holder: Declaration | undefined): boolean {
  const name = ownName(symbol);
  const { role, kind } = symbol.definition;
  if (isSpecial(name)) return true;
  if (role === 'test' && (TEST_HOOK.test(name) || /autouse|name\s*=/.test(fixtureDecorator(symbol) ?? '')))
    return true;
  if (kind !== 'value' || !holder || symbol.statements.some(({ isAlias }) => isAlias && role === 'source'))
    return false;
  if (role === 'test' && isPlainTestClass(holder)) return false;
  // Any other value in a class may be a field that a decorator, a base or a metaclass reads.
  return (
    role === 'test' ||
    !name.startsWith('_') ||
    holder.statements.some(({ decorators }) => decorators.length > 0)
  );
}

/** pytest reads nothing from it but its tests and hooks. */
function isPlainTestClass({ module, statements }: Declaration): boolean {
  return statements.every(({ header }) =>
    /^class Test\w*(\((object)?\))?:?$/.test(module.source.slice(header)),
  );
}

function markOverrides(symbol: Declaration, resolver: Resolver): void {
  if (symbol.definition.kind !== 'class' || symbol.definition.role === 'test') return;
  for (const base of resolver.lineage(symbol).slice(1)) {
    for (const [name, member] of symbol.members) {
      const overridden = base.members.get(name);
      if (overridden) member.definition.implicit = overridden.definition.implicit = true;
    }
  }
}
