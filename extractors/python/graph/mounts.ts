import { groupBy, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { type CallInfo, readCallInfo } from '../syntax/call-info.js';
import type { Module } from '../syntax/statement.js';
import type { TableEntry } from '../syntax/tables.js';
import { entriesIn, follow, MOUNTING, statementAt } from './listings.js';
import type { LinkedModules } from './project.js';
import type { Declaration } from './symbols.js';

/** Stands for a prefix that only running the code would tell. */
const UNKNOWN = '/…';
const PREFIX_KEYWORDS = ['prefix', 'url_prefix'];
const TAKES_PATH = /^(path|re_path|url|mount)$/i;

/** An entry that puts a router, or a whole table, under another. */
interface Mount {
  router: Declaration;
  module: Module;
  entry: TableEntry;
}

const mountsByRouter = oncePer((project: LinkedModules) =>
  groupBy(findMounts(project), ({ router }) => router),
);

/** What the application puts in front of the paths that a decorator or an entry gives. One for each place. */
export function pathPrefixes(
  project: LinkedModules,
  module: Module,
  info: CallInfo | TableEntry,
  seen: readonly Declaration[] = [],
): string[][] {
  const around = 'item' in info ? entriesAround(module, info) : [];
  const inline = around.map((entry) => prefixOf(project, module, entry) ?? '');
  const router = routerOf(project, module, around[0] ?? info);
  // Django's entries outside any table, as in an admin site's `get_urls`, are mounted by code that we cannot follow.
  const fallback = /^(path|re_path|url)$/.test(info.callee[0] ?? '') ? [UNKNOWN] : [];
  return (router ? prefixesOf(project, router, seen) : [fallback]).map((outer) => [...outer, ...inline]);
}

/** The words that lead to the commands of a group which is a value, as in Typer. */
export function commandPrefix(
  project: LinkedModules,
  group: Declaration,
  seen: readonly Declaration[] = [],
): string[] {
  if (group.definition.kind !== 'value' || seen.includes(group)) return [];
  const own = creationOf(group);
  if (own.callee.at(-1) === 'Blueprint') return [own.keywords.get('cli_group') ?? own.label ?? []].flat();
  const [mount] = mountsOf(project, group);
  if (!mount) return [];
  const parent = routerOf(project, mount.module, mount.entry);
  const name = mount.entry.keywords.get('name') ?? own.keywords.get('name');
  return [...(parent ? commandPrefix(project, parent, [...seen, group]) : []), ...(name ? [name] : [])];
}

/** The call that makes a value. */
function creationOf({ module, statements: [first] }: Declaration): CallInfo {
  return readCallInfo(first ? module.source.readable(first.header) : '');
}

function prefixesOf(project: LinkedModules, router: Declaration, seen: readonly Declaration[]): string[][] {
  if (seen.includes(router)) return [];
  const own = keywordPrefix(project, router.module, creationOf(router)) ?? '';
  const mounted = mountsOf(project, router).flatMap(({ module, entry }) => {
    const given = prefixOf(project, module, entry) ?? '';
    // Flask's prefix replaces the blueprint's own. The others add up.
    const replaces = entry.keywords.has('url_prefix') || entry.expressions.has('url_prefix');
    const outer = pathPrefixes(project, module, entry, [...seen, router]);
    return outer.map((parts) => [...parts, given, replaces ? '' : own]);
  });
  if (mounted.length > 0) return mounted;
  // As in `urlpatterns = router.urls`.
  const table = tableOf(project, router.module.path);
  const outer = table && table !== router ? prefixesOf(project, table, [...seen, router]) : [[]];
  return outer.map((parts) => [...parts, own]);
}

/** The router or the table that a decorator or an entry adds to. */
function routerOf(
  project: LinkedModules,
  module: Module,
  info: CallInfo | TableEntry,
): Declaration | undefined {
  const receiver = project.resolver.fromModule(module.path, info.receiver).symbols[0];
  if (receiver?.definition.kind === 'value' || !('item' in info)) return receiver;
  const statement = statementAt(module, info.item.row);
  const holder = statement && project.owners.get(statement);
  return holder?.definition.kind === 'value' ? holder : tableOf(project, module.path);
}

function tableOf({ namespaces }: LinkedModules, file: string): Declaration | undefined {
  return namespaces.get(file)?.symbols.get('urlpatterns');
}

/** Outermost first. */
function entriesAround(module: Module, { item }: TableEntry): TableEntry[] {
  return entriesIn(module)
    .filter((other) => other.item.start < item.start && item.end <= other.item.end)
    .sort((a, b) => a.item.start - b.item.start);
}

/** Whether an entry puts this router under another, and does not merely mention it. */
export function isMountOf(project: LinkedModules, router: Declaration, { item }: TableEntry): boolean {
  return mountsOf(project, router).some(({ entry }) => entry.item === item);
}

function mountsOf(project: LinkedModules, router: Declaration): Mount[] {
  return mountsByRouter(project).get(router) ?? [];
}

function findMounts(project: LinkedModules): Mount[] {
  const modules = [...project.namespaces.values()]
    .map(({ module }) => module)
    .filter(({ path, source }) => project.roleOf(path) === 'source' && MOUNTING.test(source.text));
  return modules.flatMap((module) =>
    entriesIn(module)
      .filter(({ item }) => MOUNTING.test(module.source.slice(item)))
      .flatMap((entry) =>
        routersIn(project, module, entry)
          .slice(0, 1)
          .map((router) => ({ router, module, entry })),
      ),
  );
}

function routersIn(
  project: LinkedModules,
  module: Module,
  { item, handed, included }: TableEntry,
): Declaration[] {
  const statement = statementAt(module, item.row);
  const resolutions = [
    ...included.map((name) => project.resolver.fromText(module.path, name.split('.'))),
    ...handed.flatMap(
      ({ path, isCalled }) => (statement && !isCalled && follow(project, module, statement, path)) || [],
    ),
  ];
  return unique(
    resolutions.flatMap(({ symbols: [symbol], modules }) => {
      const router =
        symbol ??
        tableOf(project, `${modules.at(-1)}.py`) ??
        tableOf(project, `${modules.at(-1)}/__init__.py`);
      const isText = router && textOf(router) !== undefined;
      return router?.definition.kind === 'value' && !isText ? router : [];
    }),
  );
}

function prefixOf(project: LinkedModules, module: Module, info: CallInfo): string | undefined {
  const takesPath = info.callee.some((part) => TAKES_PATH.test(part));
  return keywordPrefix(project, module, info) ?? (takesPath ? (info.label ?? UNKNOWN) : undefined);
}

function keywordPrefix(
  project: LinkedModules,
  module: Module,
  { keywords, expressions }: CallInfo,
): string | undefined {
  for (const keyword of PREFIX_KEYWORDS) {
    const code = expressions.get(keyword);
    if (code !== undefined) return constantAt(project, module, code.split('.')) ?? UNKNOWN;
    if (keywords.has(keyword)) return keywords.get(keyword);
  }
  return undefined;
}

/** The text of a constant, or the default of a field of an object such as `settings`. */
function constantAt(
  { resolver }: LinkedModules,
  module: Module,
  path: readonly string[],
): string | undefined {
  const { symbols, rest } = resolver.fromModule(module.path, path);
  const symbol = symbols.at(-1);
  if (!symbol || rest.length === 0) return symbol && textOf(symbol);
  const field = resolver
    .fromModule(symbol.module.path, [...creationOf(symbol).callee, ...rest])
    .symbols.at(-1);
  return field && textOf(field);
}

function textOf({ module, statements: [first] }: Declaration): string | undefined {
  return /^[^=]+=\s*(["'])([^"']*)\1$/.exec(first ? module.source.readable(first.header) : '')?.[2];
}
