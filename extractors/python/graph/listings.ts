import { lookUp, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { Reference } from '../syntax/references.js';
import { allStatements, type CodeStatement, type Module } from '../syntax/statement.js';
import { canLoseItems, readTableEntries, type TableEntry, type TableItem } from '../syntax/tables.js';
import type { LinkedModules } from './project.js';
import type { Resolution } from './resolver.js';
import type { Declaration } from './symbols.js';

/** A table's entry that refers to a function or class of the project, or that mounts one of its routers. */
export interface Listing extends TableEntry {
  id: string;
  module: Module;
  statement: CodeStatement;
  /** The first function or class that it refers to, and the dotted name by which it does. */
  target: Declaration;
  path: string[];
  others: Declaration[];
}

export const MOUNTING = /\b(include\w*|register_blueprint|mount|add_typer)\(/i;
const NOT_CODE = /#.*|[a-z]{0,2}("""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/gi;

// Both are found on demand, since few modules are ever asked about.
export const entriesIn = oncePer(({ source }: Module) => readTableEntries(source));
export const listingsOf = oncePer((project: LinkedModules) =>
  oncePer((module: Module) => readListings(project, module)),
);

function readListings(project: LinkedModules, module: Module): Listing[] {
  return entriesIn(module).flatMap((entry): Listing[] => {
    const statement = statementAt(module, entry.item.row);
    if (!statement) return [];
    const handed = entry.handed.flatMap(({ path, isCalled }) => {
      const target = follow(project, module, statement, path)?.symbols[0];
      return target ? { target, path, isCalled, kind: target.definition.kind } : [];
    });
    const listing = { ...entry, id: `${module.path}:${entry.item.start}`, module, statement };
    const [first, ...others] = handed.filter(
      ({ kind, isCalled }) => kind === 'class' || (kind === 'function' && !isCalled),
    );
    if (first)
      return [
        { ...listing, target: first.target, path: first.path, others: others.map(({ target }) => target) },
      ];

    const router = handed.find(({ kind }) => kind === 'value');
    if (!router || !MOUNTING.test(module.source.slice(entry.item))) return [];
    const parts = [...ownImport(listing, router.path), ...entry.parts];
    return [{ ...listing, target: router.target, path: router.path, others: [], parts }];
  });
}

/** An application's factory often imports each router just before it mounts it. */
function ownImport(
  { module, statement, table }: Pick<Listing, 'module' | 'statement' | 'table'>,
  path: readonly string[],
): TableItem[] {
  const origin = referenceTo(statement, path)?.origin;
  if (typeof origin !== 'object') return [];
  return table.items.filter(
    (item) =>
      item.start <= origin.start && origin.start < item.end && !module.source.slice(item).includes(','),
  );
}

export function findListings(project: LinkedModules, ids: ReadonlySet<string>): Listing[] {
  return unique([...ids].map((id) => id.slice(0, id.lastIndexOf(':'))))
    .flatMap((file) => listingsOf(project)(lookUp(project.namespaces, file).module))
    .filter(({ id }) => ids.has(id));
}

/** The innermost statement around a row. In a factory, all but its views count as the factory's own. */
export function statementAt({ body }: Module, row: number): CodeStatement | undefined {
  return [...allStatements(body)].findLast(
    ({ kind, firstRow, lastRow }) => kind !== 'filler' && firstRow <= row && row <= lastRow,
  );
}

/** Where a name in a statement leads. The statement's own references tell a name of the module from a local one. */
export function follow(
  { resolver }: LinkedModules,
  { path: file }: Module,
  statement: CodeStatement,
  path: readonly string[],
): Resolution | undefined {
  const reference = referenceTo(statement, path);
  if (!reference) return undefined;
  const { origin, path: used } = reference;
  return typeof origin === 'object'
    ? resolver.fromImport(file, origin, used)
    : resolver.fromModule(file, used);
}

/** The statements of the module that an entry consists of. There are none if it is only a part of one. */
export function wholeStatements({ module, statement, table, item, parts }: Listing): CodeStatement[] {
  if (table.kind !== 'block' || statement.header.start !== item.start) return [];
  return parts.flatMap(({ row }) => statementAt(module, row) ?? []);
}

/** Whether an entry can go and leave no use of its target behind. `all` are the entries for that target. */
export function isRemovable(listing: Listing, all: readonly Listing[]): boolean {
  const { module, statement, table, path, isSelfContained } = listing;
  const whole = wholeStatements(listing);
  const canGo =
    whole.length > 0 ? whole.every(({ ownsLines }) => ownsLines) : canLoseItems(module.source, table);
  const gone = partsIn(statement, all);
  // An import inside a function is not tidied, so it would fail unless it goes with the entry.
  const takesImport = ownImport(listing, path).some((item) => gone.includes(item));
  const keepsImport = referenceTo(statement, path)?.origin !== 'module' && !takesImport;
  const name = takesImport ? path.slice(0, 1) : path;
  return canGo && isSelfContained && !keepsImport && !spellsOutside(listing, name, gone);
}

/** The names that their statements use only inside these entries. */
export function referencesWithin(listings: readonly Listing[]): Reference[] {
  return listings.flatMap((listing) => {
    const gone = partsIn(listing.statement, listings);
    return listing.statement.references.filter(
      ({ origin, path }) =>
        origin === 'module' && spellsOutside(listing, path, []) && !spellsOutside(listing, path, gone),
    );
  });
}

function partsIn(statement: CodeStatement, listings: readonly Listing[]): TableItem[] {
  return listings.filter((each) => each.statement === statement).flatMap(({ parts }) => parts);
}

function referenceTo({ references }: CodeStatement, path: readonly string[]): Reference | undefined {
  return references.find(({ origin, path: used }) =>
    typeof origin === 'object'
      ? [origin.local, ...used].join() === path.join()
      : origin === 'module' && used.join() === path.join(),
  );
}

/** Whether a statement's code still spells a name once some parts of it are gone. */
function spellsOutside(
  { module: { source }, statement }: Listing,
  path: readonly string[],
  gone: readonly Splice[],
): boolean {
  const rows = source.rows(statement.firstRow, statement.lastRow);
  const name = new RegExp(`(?<![\\p{L}\\d_.])${path.join('\\s*\\.\\s*')}(?![\\p{L}\\d_]|=[^=])`, 'gu');
  const code = source
    .slice(rows)
    .replace(NOT_CODE, (text) => (/^f|^rf/i.test(text) ? text : ' '.repeat(text.length)));
  return [...code.matchAll(name)].some(
    ({ index }) => !gone.some(({ start, end }) => start <= rows.start + index && rows.start + index < end),
  );
}
