import { posix } from 'node:path';
import { groupBy, unique } from '../../../collections.js';
import type { Edge, Registration } from '../../codebase.js';
import type { Splice } from '../syntax/source-text.js';
import { allStatements, type Module, type Statement } from '../syntax/statement.js';
import {
  canLoseItems,
  readDecorator,
  readTableEntries,
  type TableEntry,
  type Wording,
} from '../syntax/tables.js';
import type { Project } from './project.js';
import type { Declaration } from './symbols.js';

/** A table's entry, with its names resolved. */
export interface Listing extends TableEntry {
  id: string;
  module: Module;
  statement: Statement;
  /** The first function or class that it hands over, and how it spells that. */
  target: Declaration;
  path: string[];
  others: Declaration[];
}

const ROUTING = /(^|[._])(path|urls?|urlpatterns|route[rs]?|resource)($|[._])/i;
/** A slash alone is an operator too. */
const PATH = /^\/[\p{L}\d_<{:(.]/u;
const HTTP_METHOD = /^(add_)?(get|post|put|patch|delete|head|options|websocket|view)$/;
const COMMANDING = /(^|[._])((sub_?)?commands?|set_defaults)($|[._])/i;
const LOOKUP_KEYWORDS = ['name', 'basename', 'endpoint'];

// Both are found on demand, since few definitions are ever asked about.
const listingCache = new WeakMap<Module, Listing[]>();
const userCache = new WeakMap<Project, Map<string, Edge[]>>();

/** The ways in which a top-level function or class of the source may be made known to a framework. */
export function registrationsOf(project: Project, symbol: Declaration): Registration[] {
  const { id, kind, parent, role } = symbol.definition;
  if (role !== 'source' || parent || (kind !== 'function' && kind !== 'class')) return [];
  const users = userCache.get(project) ?? groupBy(project.edges, ({ to }) => to);
  userCache.set(project, users);
  const modules = (users.get(id) ?? [])
    .flatMap(({ from }) => project.symbols.get(from) ?? [])
    .filter(({ definition }) => definition.role === 'source')
    .map(({ module }) => module);
  const listings = unique(modules)
    .flatMap((module) => listingsOf(project, module))
    .filter(({ target }) => target === symbol);
  return [
    ...symbol.statements.flatMap(({ decorators }) =>
      decorators.map((text) => byDecorator(project, symbol, text)),
    ),
    ...listings.map((listing) => byTable(project, listing, listings)),
    ...byPlace(symbol),
  ];
}

export function listingsOf(project: Project, module: Module): Listing[] {
  const known = listingCache.get(module);
  if (known) return known;
  const statements = [...allStatements(module.body)];
  const listings = readTableEntries(module.source).flatMap((entry): Listing[] => {
    const { row, start } = entry.item;
    const statement = statements.findLast(({ firstRow, lastRow }) => firstRow <= row && row <= lastRow);
    if (!statement) return [];
    const [first, ...others] = entry.handed.flatMap(({ path, isCalled }) => {
      const target = resolve(project, module, statement, path);
      const kind = target?.definition.kind;
      return target && (kind === 'class' || (kind === 'function' && !isCalled)) ? { target, path } : [];
    });
    const id = `${module.path}:${start}`;
    return first
      ? [{ ...entry, ...first, id, module, statement, others: others.map(({ target }) => target) }]
      : [];
  });
  listingCache.set(module, listings);
  return listings;
}

/** Whether a statement still spells a name once some parts of it are gone. */
export function spellsOutside(
  { module: { source }, statement }: Listing,
  path: readonly string[],
  gone: readonly Splice[],
): boolean {
  const { start } = source.rows(statement.firstRow, statement.lastRow);
  const text = source.slice(source.rows(statement.firstRow, statement.lastRow));
  const name = new RegExp(`(?<![\\p{L}\\d_."'/])${path.join('\\s*\\.\\s*')}(?![\\p{L}\\d_])`, 'gu');
  return [...text.matchAll(name)].some(({ index }) => {
    const at = start + index;
    return !source.isComment(source.rowAt(at)) && !gone.some((range) => range.start <= at && at < range.end);
  });
}

/** The statement's own references tell a name of the module from a local one. */
function resolve(
  { resolver }: Project,
  { path: file }: Module,
  { references }: Statement,
  path: readonly string[],
): Declaration | undefined {
  for (const { origin, path: used } of references) {
    if (origin === 'module' && used.join() === path.join()) return resolver.fromModule(file, used).symbols[0];
    if (typeof origin === 'object' && [origin.local, ...used].join() === path.join())
      return resolver.fromImport(file, origin, used).symbols[0];
  }
  return undefined;
}

function byDecorator(project: Project, { module }: Declaration, text: string): Registration {
  const wording = readDecorator(text);
  const isGroup = wording.callee.at(-1) === 'group';
  return {
    ...describe(project, module, wording, isGroup ? 'command' : ''),
    file: module.path,
    code: `@${text}`,
    entry: undefined,
  };
}

function byTable(project: Project, listing: Listing, all: readonly Listing[]): Registration {
  const { id, module, statement, item, table, keywords, others, path } = listing;
  const { source } = module;
  const holder = project.owners.get(statement)?.definition;
  const beside = all.filter((other) => other.statement === statement).map((other) => other.item);
  const isWhole =
    statement.kind === 'other' && table.kind === 'block' && statement.header.start === item.start;
  const canGo = isWhole ? statement.ownsLines : canLoseItems(source, table);
  const tableName = statement.kind === 'value' ? (statement.names[0] ?? '') : '';
  return {
    ...describe(project, module, listing, tableName),
    file: module.path,
    code: source.readable(item).replaceAll(`\n${source.indentation(item.row)}`, '\n'),
    entry: holder && {
      id,
      holder: holder.id,
      others: others.map(({ definition }) => definition.id),
      lookupNames: LOOKUP_KEYWORDS.flatMap((keyword) => keywords.get(keyword) ?? []),
      removable: canGo && !spellsOutside(listing, path, beside),
    },
  };
}

/** As Django finds a management command: by the names of its folder and its class. */
function byPlace({ definition: { file, name } }: Declaration): Registration[] {
  const { dir, name: label } = posix.parse(file);
  if (name !== 'Command' || posix.basename(dir) !== 'commands') return [];
  return [{ kind: 'command', label, group: undefined, file, code: undefined, entry: undefined }];
}

function describe(
  { resolver }: Project,
  module: Module,
  { callee, label, keywords }: Wording,
  context: string,
): Pick<Registration, 'kind' | 'label' | 'group'> {
  const group = resolver.fromModule(module.path, callee.slice(0, -1)).symbols[0]?.definition.id;
  const path = label ?? keywords.get('path');
  const words = [context, ...callee].join('.');
  const isRoute =
    path !== undefined &&
    (PATH.test(path) || ROUTING.test(words) || (path.length <= 1 && HTTP_METHOD.test(callee.at(-1) ?? '')));
  if (isRoute) return { kind: 'route', label: path, group };
  const isCommand = COMMANDING.test(`${context}.${callee.at(-1) ?? ''}`);
  return { kind: isCommand ? 'command' : 'handler', label: keywords.get('name') ?? label, group };
}
