import { posix } from 'node:path';
import type { Node } from 'oxc-parser';
import type { SourceFile } from '../instrument/source-file.js';
import { declaresTests, type TestCall } from '../instrument/test-calls.js';
import { quote } from '../probe/observe/values.js';
import {
  ancestorsOf,
  contains,
  type FunctionNode,
  isFunction,
  keyOf,
  pathOf,
  textOf,
  unwrap,
} from '../syntax/tree.js';
import { namesBoundBy } from './names.js';

/** One imported name. */
export interface Import {
  name: string;
  /** Its name in its module, unless it is the whole module. */
  member: string | undefined;
  /** The path from the workspace's root, if it is a file of the project. */
  file: string | undefined;
  /** A statement for the test's own file, and one for a file in the workspace's root. */
  code: string;
  shown: string;
}

/** What a test's body can use. */
export interface Surroundings {
  imports: Map<string, Import>;
  /** The names that belong to the runner or to an assertion library. */
  tools: Set<string>;
  /** The names whose values change from case to case. */
  varying: Set<string>;
  /** The statements around the test, and then those of its hooks, in the order in which they run. */
  statements: Node[];
}

const TOOL_MODULE =
  /^(node:test|(node:)?assert(\/strict)?|chai|vitest|@jest\/globals|mocha|expect(\.js)?|should)$/;
const GLOBAL_TOOLS = ['expect', 'assert', 'jest', 'vi', 'describe', 'it', 'test'];
const SET_UP_HOOK = /^(before(Each|All)?|setup)$/;

export function surroundingsOf(
  file: SourceFile,
  test: TestCall,
  callback: FunctionNode,
  calls: readonly TestCall[],
): Surroundings {
  const found: Surroundings = {
    imports: new Map(),
    tools: new Set(GLOBAL_TOOLS),
    varying: new Set(),
    statements: [],
  };
  const hooks: Node[] = [];
  const tests = calls.filter((each) => declaresTests([each]));
  const holdsTests = (node: Node): boolean => tests.some(({ call }) => contains(node, call));

  function take(statement: Node, isInLoop: boolean): void {
    const inner = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (!inner || holdsTests(inner)) return;
    if (inner.type === 'ImportDeclaration') {
      for (const each of inner.specifiers) {
        const member = each.type === 'ImportSpecifier' ? keyOf(each.imported, false) : undefined;
        const isType =
          inner.importKind === 'type' || (each.type === 'ImportSpecifier' && each.importKind === 'type');
        const own = file.source(each).replace(/^type /, '');
        const clause = member ? `{ ${isType ? 'type ' : ''}${own} }` : `${isType ? 'type ' : ''}${own}`;
        addImport(
          each.local.name,
          member,
          inner.source.value,
          (from) => `import ${clause} from ${quote(from, "'")};`,
        );
      }
    } else if (inner.type === 'VariableDeclaration') {
      for (const each of inner.declarations)
        if (isInLoop) for (const name of namesBoundBy(each.id)) found.varying.add(name);
        else if (!takeRequire(each.id, each.init)) found.statements.push({ ...inner, declarations: [each] });
    } else if (
      inner.type === 'ExpressionStatement' &&
      inner.expression.type === 'CallExpression' &&
      inner.expression.arguments.some(isFunction) &&
      /^(before|after|setup|teardown)/.test(pathOf(inner.expression.callee)?.at(-1) ?? '')
    ) {
      const { callee, arguments: given } = inner.expression;
      if (SET_UP_HOOK.test(pathOf(callee)?.at(-1) ?? ''))
        hooks.push(...given.filter(isFunction).flatMap(statementsOf));
    } else if (!/^TS(Interface|TypeAlias)/.test(inner.type) && !('directive' in inner && inner.directive))
      found.statements.push(inner);
  }

  function takeRequire(id: Node, init: Node | null): boolean {
    const value = init && unwrap(init);
    const call = value?.type === 'MemberExpression' ? value.object : value;
    // As in `const expect = chai.expect`.
    const isTool = value && value.type !== 'CallExpression' && found.tools.has(pathOf(value)?.[0] ?? '');
    for (const name of isTool ? namesBoundBy(id) : []) found.tools.add(name);
    const from =
      call?.type === 'CallExpression' &&
      pathOf(call.callee)?.join() === 'require' &&
      textOf(call.arguments[0]);
    if (!from || !value || !call) return Boolean(isTool);
    const ending = file.text.slice(call.end, value.end);
    const parts = id.type === 'ObjectPattern' ? id.properties : [id];
    for (const part of parts) {
      const [name = ''] = namesBoundBy(part.type === 'Property' ? part.value : part);
      const member = part.type === 'Property' ? keyOf(part.key, part.computed) : undefined;
      const pattern = part === id ? file.source(id) : `{ ${file.source(part)} }`;
      addImport(name, member, from, (path) => `const ${pattern} = require(${quote(path, "'")})${ending};`);
    }
    return true;
  }

  function addImport(
    name: string,
    member: string | undefined,
    from: string,
    write: (from: string) => string,
  ): void {
    const path = /^\.\.?(\/|$)/.test(from)
      ? posix.join(posix.dirname(file.path), from).replace(/\/$/, '')
      : undefined;
    const shown = path === undefined ? from : path === '.' ? './' : `./${path}`;
    found.imports.set(name, { name, member, file: path, code: write(from), shown: write(shown) });
    if (TOOL_MODULE.test(from)) found.tools.add(name);
    else found.tools.delete(name);
  }

  let isInLoop = false;
  for (const node of ancestorsOf(file.program, test.call).reverse()) {
    const head =
      'left' in node && /^For/.test(node.type)
        ? node.left
        : node.type === 'ForStatement'
          ? node.init
          : undefined;
    const variables = isFunction(node)
      ? node.params
      : head?.type === 'VariableDeclaration'
        ? head.declarations.map(({ id }) => id)
        : [];
    for (const name of variables.flatMap(namesBoundBy)) found.varying.add(name);
    isInLoop ||= variables.length > 0;
    if (node.type === 'Program' || node.type === 'BlockStatement')
      for (const each of node.body) take(each, isInLoop);
  }

  const hasTable = /\.(each|for)\b/.test(file.source(test.call.callee));
  for (const name of callback.params.flatMap(namesBoundBy))
    (hasTable ? found.varying : found.tools).add(name);
  return { ...found, statements: [...found.statements, ...hooks] };
}

/** With a statement for each variable that is declared. */
export function statementsOf({ body }: FunctionNode): Node[] {
  if (!body) return [];
  if (body.type !== 'BlockStatement')
    return [{ type: 'ExpressionStatement', expression: body, start: body.start, end: body.end }];
  return body.body.flatMap((each): Node[] =>
    each.type === 'VariableDeclaration'
      ? each.declarations.map((one) => ({ ...each, declarations: [one] }))
      : [each],
  );
}
