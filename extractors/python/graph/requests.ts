import { unique } from '../../../base/collections.js';
import { type CallInfo, HTTP_METHOD, readCallInfo } from '../syntax/call-info.js';
import type { Module } from '../syntax/statement.js';
import type { TableEntry } from '../syntax/tables.js';
import { pathPrefixes } from './mounts.js';
import type { LinkedModules } from './project.js';
import type { Declaration } from './symbols.js';
import { ownName } from './traits.js';

interface HttpRequest {
  /** Empty where the view gets every method. */
  methods: string[];
  /** What it adds to the registered path. */
  ending: string;
}

/** Each action of a view set, with the bases of Django REST framework that bring it. */
const ACTIONS = [
  { name: 'list', method: 'GET', isDetail: false, bases: /^(ListModelMixin|(ReadOnly)?ModelViewSet)$/ },
  { name: 'create', method: 'POST', isDetail: false, bases: /^(CreateModelMixin|ModelViewSet)$/ },
  {
    name: 'retrieve',
    method: 'GET',
    isDetail: true,
    bases: /^(RetrieveModelMixin|(ReadOnly)?ModelViewSet)$/,
  },
  { name: 'update', method: 'PUT', isDetail: true, bases: /^(UpdateModelMixin|ModelViewSet)$/ },
  { name: 'partial_update', method: 'PATCH', isDetail: true, bases: /^(UpdateModelMixin|ModelViewSet)$/ },
  { name: 'destroy', method: 'DELETE', isDetail: true, bases: /^(DestroyModelMixin|ModelViewSet)$/ },
];
/** These take only GET, unless they list other methods. */
const DEFAULTS_TO_GET = /^(route|api_route|add_url_rule|add_api_route|Route|api_view)$/;

/** The requests that a route answers, such as `GET /api/posts/{id}`. */
export function requestsOf(
  project: LinkedModules,
  view: Declaration,
  { module, info, path }: { module: Module; info: CallInfo | TableEntry; path: string },
): string[] {
  const isViewSet = view.definition.kind === 'class' && info.callee.at(-1) === 'register';
  const actions = isViewSet ? actionsOf(project, view) : extraActions(view);
  const requests = actions.length > 0 ? actions : [{ methods: methodsOf(project, view, info), ending: '' }];
  return unique(
    pathPrefixes(project, module, info).flatMap((prefix) =>
      requests.flatMap(({ methods, ending }) => {
        const whole = joinPath([...prefix, path, ending]);
        return methods.length > 0 ? methods.map((method) => `${method} ${whole}`) : whole;
      }),
    ),
  );
}

function methodsOf(project: LinkedModules, view: Declaration, info: CallInfo): string[] {
  const decorators = view.statements.flatMap((statement) => statement.decorators).map(readCallInfo);
  // Another route's decorator says nothing of this one.
  const guards = decorators.filter(({ callee }) => /^(require_\w+|api_view)$/.test(callee.at(-1) ?? ''));
  const stated = [info, ...guards].map(statedMethods).find(({ length }) => length > 0);
  if (stated) return stated;
  if (view.definition.kind !== 'class')
    return [info, ...guards].some(({ callee }) => DEFAULTS_TO_GET.test(callee.at(-1) ?? '')) ? ['GET'] : [];
  // A base from outside the project may bring more methods than we can see.
  if (!outsideBases(project, view).every((base) => /^((API|Method)?View|Resource|HTTPEndpoint)$/.test(base)))
    return [];
  const names = membersOf(project, view).map(([name]) => name);
  return unique(names.filter((name) => HTTP_METHOD.test(name)).map((name) => name.toUpperCase()));
}

function statedMethods({ callee, methods }: CallInfo): string[] {
  const name = (callee.at(-1) ?? '').replace(/^(add|require)_/, '');
  return HTTP_METHOD.test(name) ? [name.toUpperCase()] : methods;
}

function actionsOf(project: LinkedModules, view: Declaration): HttpRequest[] {
  const members = membersOf(project, view);
  const outside = outsideBases(project, view);
  const standard = ACTIONS.filter(
    ({ name, bases }) => members.some(([own]) => own === name) || outside.some((base) => bases.test(base)),
  ).map(({ method, isDetail }) => ({ methods: [method], ending: isDetail ? '{pk}/' : '/' }));
  return [...standard, ...members.flatMap(([, member]) => extraActions(member))];
}

function extraActions(method: Declaration): HttpRequest[] {
  return actionDecorators(method).map(({ methods, keywords, expressions }) => ({
    methods: methods.length > 0 ? methods : ['GET'],
    ending: `${expressions.get('detail') === 'True' ? '{pk}/' : ''}${keywords.get('url_path') ?? ownName(method)}/`,
  }));
}

/** Those that make a view set's method a route of its own. */
export function actionDecorators({ statements, definition }: Declaration): CallInfo[] {
  const decorators = definition.kind === 'method' ? statements.flatMap((each) => each.decorators) : [];
  return decorators.filter((text) => /^(\w+\.)*action\(/.test(text)).map(readCallInfo);
}

function membersOf({ resolver }: LinkedModules, view: Declaration): [string, Declaration][] {
  return resolver.lineage(view).flatMap(({ members }) => [...members]);
}

function outsideBases({ resolver }: LinkedModules, view: Declaration): string[] {
  return resolver.lineage(view).flatMap(({ module, statements }) =>
    statements
      .flatMap(({ references }) => references)
      .filter(({ moment, path }) => moment === 'base' && !resolver.fromModule(module.path, path).symbols[0])
      .map(({ path }) => path.at(-1) ?? ''),
  );
}

/** Every framework's parameters are written as `{name}`. */
function joinPath(parts: readonly string[]): string {
  const plain = parts
    .map((part) => part.replace(/^\^|\$$/g, '').replaceAll('\\.', '.'))
    .map((part) =>
      part.replace(/\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)|<(?:[^<>]*:)?(\w+)>|\{(\w+):[^{}]*\}/g, '{$1$2$3}'),
    )
    .filter(Boolean);
  return `/${plain.join('/')}`.replace(/\/{2,}/g, '/').replace(/^\/…/, '…');
}
