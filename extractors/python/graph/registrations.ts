import { posix } from 'node:path';
import { groupBy, lookUp, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Registration } from '../../seam/codebase.js';
import { type CallInfo, readCallInfo } from '../syntax/call-info.js';
import { allStatements, type Module } from '../syntax/statement.js';
import { readDispatches } from '../syntax/subparsers.js';
import { follow, isRemovable, type Listing, listingsOf, MOUNTING, statementAt } from './listings.js';
import { commandPrefix, isMountOf } from './mounts.js';
import type { LinkedModules } from './project.js';
import { actionDecorators, requestsOf } from './requests.js';
import type { Declaration } from './symbols.js';
import { ownName } from './traits.js';

const ROUTING = /(^|[._])(path|urls?|urlpatterns|route[rs]?|resource)($|[._])/i;
/** A slash alone does not count, since it may stand for division. */
const PATH = /^\/[\p{L}\d_<{:(.]/u;
const ROUTE_BY_METHOD = /^(add_)?(get|post|put|patch|delete|head|options|websocket|view)$/;
const COMMANDING = /(^|[._])((sub_?)?commands?|set_defaults)($|[._])/i;
/** As opposed to a call that runs one. */
const ADDS_COMMAND = /^((add|register)_?(sub_?)?commands?|set_defaults)$/i;
/** As in Celery, huey, RQ, Dramatiq and APScheduler. */
const MAKES_JOB = /^((shared_|db_)?(periodic_)?task|(scheduled_)?job|actor)$/;
const LOOKUP_KEYWORDS = ['name', 'basename', 'endpoint'];

const edgesByTarget = oncePer(({ edges }: LinkedModules) => groupBy(edges, ({ to }) => to));
const dispatchesIn = oncePer(({ source }: Module) => readDispatches(source.text));

/** The ways in which a definition of the source may be made known to a framework. */
export function registrationsOf(project: LinkedModules, symbol: Declaration): Registration[] {
  const { kind, parent, role } = symbol.definition;
  if (role !== 'source') return [];
  if (parent && kind !== 'function') return asAction(project, symbol, lookUp(project.symbols, parent));
  if (kind === 'value') return asRouter(project, symbol);
  if (kind !== 'function' && kind !== 'class') return [];
  const listings = listingsFor(project, symbol);
  return [
    ...symbol.statements.flatMap(({ decorators }) =>
      decorators.map((text) => byDecorator(project, symbol, text)),
    ),
    ...listings.map((listing) => byTable(project, listing, listings)),
    ...modulesUsing(project, symbol).flatMap((module) => byDispatch(project, module, symbol)),
    ...byPlace(symbol),
  ];
}

function modulesUsing(project: LinkedModules, { definition: { id } }: Declaration): Module[] {
  return unique(
    (edgesByTarget(project).get(id) ?? [])
      .flatMap(({ from }) => project.symbols.get(from) ?? [])
      .filter(({ definition }) => definition.role === 'source')
      .map(({ module }) => module),
  );
}

function listingsFor(project: LinkedModules, symbol: Declaration): Listing[] {
  return modulesUsing(project, symbol)
    .filter((module) => mayList(module, symbol))
    .flatMap(listingsOf(project))
    .filter(({ target }) => target === symbol);
}

/** Spares a second parse of the modules that only call a function. */
function mayList({ source }: Module, { definition: { kind, name } }: Declaration): boolean {
  if (kind === 'value') return MOUNTING.test(source.text);
  return kind === 'class' || new RegExp(`${name}\\s*([,)\\]}#]|$| as )`, 'm').test(source.text);
}

function asRouter(project: LinkedModules, router: Declaration): Registration[] {
  const mounts = listingsFor(project, router).filter((listing) => isMountOf(project, router, listing));
  return mounts.map((mount) => ({ ...byTable(project, mount, mounts), kind: 'router', requests: [] }));
}

/** A view set's extra action is a route wherever the view set is registered. */
function asAction(project: LinkedModules, method: Declaration, viewSet: Declaration): Registration[] {
  return actionDecorators(method).flatMap(({ keywords }) =>
    listingsFor(project, viewSet)
      .filter(({ callee }) => callee.at(-1) === 'register')
      .map((listing): Registration => {
        const { module, label = '' } = listing;
        const ending = keywords.get('url_name') ?? ownName(method).replaceAll('_', '-');
        return {
          kind: 'route',
          label: keywords.get('url_path') ?? ownName(method),
          requests: requestsOf(project, method, { module, info: listing, path: label }),
          ...{ group: undefined, file: method.module.path, code: undefined, entry: undefined },
          lookupNames: lookupNamesOf(listing).map((name) => `${name}-${ending}`),
        };
      }),
  );
}

function lookupNamesOf({ keywords }: CallInfo): string[] {
  return LOOKUP_KEYWORDS.flatMap((keyword) => keywords.get(keyword) ?? []);
}

function byDecorator(project: LinkedModules, symbol: Declaration, text: string): Registration {
  const { module, definition } = symbol;
  const info = readCallInfo(text);
  const isNamedAfterIt = /^(command|group)$/.test(info.callee.at(-1) ?? '');
  // As click and Typer name a command.
  const named = isNamedAfterIt
    ? { ...info, label: info.label ?? definition.name.toLowerCase().replaceAll('_', '-') }
    : info;
  return {
    ...describe(project, symbol, { module, info: named, context: isNamedAfterIt ? 'command' : '' }),
    ...(MAKES_JOB.test(info.callee.at(-1) ?? '') && { kind: 'job', label: definition.name, requests: [] }),
    file: module.path,
    code: `@${text}`,
    entry: undefined,
  };
}

function byTable(project: LinkedModules, listing: Listing, all: readonly Listing[]): Registration {
  const { id, module, statement, target, others } = listing;
  const holder = project.owners.get(statement)?.definition;
  const context = statement.kind === 'value' ? (statement.names[0] ?? '') : '';
  const described = describe(project, target, { module, info: listing, context });
  // In `Path("/tmp")` the string is an argument of the class itself, so it registers nothing.
  const isItsOwn = listing.callee.includes(listing.path.at(-1) ?? '');
  const runsCommand =
    described.kind === 'command' &&
    listing.table.kind === 'block' &&
    !ADDS_COMMAND.test(listing.callee.at(-1) ?? '');
  return {
    ...described,
    ...((isItsOwn || runsCommand) && { kind: 'handler', requests: [] }),
    file: module.path,
    code: codeOf(listing),
    entry: holder && {
      id,
      holder: holder.id,
      others: others.map(({ definition }) => definition.id),
      removable: isRemovable(listing, all),
    },
    lookupNames: lookupNamesOf(listing),
  };
}

/** With the condition under which it runs, as for a route that is only for development. */
function codeOf({ module: { source, body }, statement, parts }: Listing): string {
  const code = parts
    .map((part) => source.readable(part).replaceAll(`\n${source.indentation(part.row)}`, '\n'))
    .join('\n');
  const around = [...allStatements(body)].find(
    ({ kind, blocks: [first] }) => kind === 'conditional' && first?.statements.includes(statement),
  );
  const condition = around && /^if .*:/.exec(source.readable(around.header))?.[0];
  return condition && statement.kind === 'other' ? `${condition}\n${code.replace(/^/gm, '    ')}` : code;
}

function byDispatch(project: LinkedModules, module: Module, symbol: Declaration): Registration[] {
  const calls = dispatchesIn(module).flatMap(({ name, path, row }) => {
    const statement = statementAt(module, row);
    const target = statement && follow(project, module, statement, path)?.symbols[0];
    return target ? { name, target } : [];
  });
  const own = calls.filter(({ target }) => target === symbol);
  // A function that several branches call is a helper, not a command.
  return own.length === 1 ? own.map(({ name }) => command(name, module)) : [];
}

/** As Django finds a management command: by the names of its folder and its class. */
function byPlace({ definition: { file, name }, module }: Declaration): Registration[] {
  const { dir, name: label } = posix.parse(file);
  return name === 'Command' && posix.basename(dir) === 'commands' ? [command(label, module)] : [];
}

function command(label: string, { path: file }: Module): Registration {
  return { kind: 'command', label, requests: [], group: undefined, file, code: undefined, entry: undefined };
}

function describe(
  project: LinkedModules,
  symbol: Declaration,
  { module, info, context }: { module: Module; info: CallInfo; context: string },
): Pick<Registration, 'kind' | 'label' | 'requests' | 'group'> {
  const { callee, receiver, label, keywords } = info;
  const parent = project.resolver.fromModule(module.path, receiver).symbols[0];
  const group = parent?.definition.id;
  const path = label ?? keywords.get('path') ?? keywords.get('rule');
  const isRoute =
    path !== undefined &&
    (PATH.test(path) ||
      ROUTING.test([context, ...callee].join('.')) ||
      (path.length <= 1 && ROUTE_BY_METHOD.test(callee.at(-1) ?? '')));
  if (isRoute)
    return {
      kind: 'route',
      label: path,
      requests: requestsOf(project, symbol, { module, info, path }),
      group,
    };

  const name = keywords.get('name') ?? label;
  if (!COMMANDING.test(`${context}.${callee.at(-1) ?? ''}`))
    return { kind: 'handler', label: name, requests: [], group };
  const prefix = parent ? commandPrefix(project, parent) : [];
  return { kind: 'command', label: name && [...prefix, name].join(' '), requests: [], group };
}
