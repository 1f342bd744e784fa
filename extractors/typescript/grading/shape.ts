import type { Node } from 'oxc-parser';
import type { TreeFile } from '../../../tree/tree.js';
import type { ModuleShape, NameKind, ShapeReader } from '../../shared/grading/review.js';
import { isCode, isDeclarationFile, parse } from '../syntax/parse.js';
import {
  type FunctionNode,
  isClass,
  isFunction,
  keyOf,
  type NodeOf,
  pathOf,
  unwrap,
  walk,
} from '../syntax/tree.js';
import { isSafeToParse } from './safe-parse.js';

type Binding = [name: string, kind: NameKind];

const DECISION = /^((If|For\w*|\w*While)Statement|CatchClause|SwitchCase|(Conditional|Logical)Expression)$/;

export const shapeReader: ShapeReader = {
  isSource: (path) => isCode(path) && !isDeclarationFile(path),
  isIndex: (path) => /(^|\/)index\.\w+$/.test(path),
  readShape,
};

function readShape(file: TreeFile | undefined): ModuleShape | undefined {
  try {
    return !file || isSafeToParse(file) ? shapeOf(file?.bytes.toString() ?? '') : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function shapeOf(text: string): ModuleShape | undefined {
  // The path is not known, and these two read all that the others do.
  const first = parse('module.ts', text);
  const parsed = first.status === 'parsed' ? first : parse('module.tsx', text);
  if (parsed.status !== 'parsed') return undefined;

  let [code, done, complexity] = ['', 0, 0];
  for (const { start, end } of parsed.comments) {
    code += text.slice(done, start) + text.slice(start, end).replace(/.+/g, '');
    done = end;
  }
  walk(parsed.program, (node) => {
    if (isFunction(node) || DECISION.test(node.type)) complexity++;
  });
  const bindings = parsed.program.body.flatMap(bindingsOf);
  // `export { a }` and `exports.a = a` say less of a name than its declaration does.
  const names = new Map([...bindings, ...bindings.filter(([, { kind }]) => kind !== 'value')]);
  return { names, complexity, codeLines: (code + text.slice(done)).match(/^[ \t]*\S/gm)?.length ?? 0 };
}

function bindingsOf(node: Node): Binding[] {
  switch (node.type) {
    case 'ExportAllDeclaration':
      return [[(node.exported && keyOf(node.exported, false)) ?? '*', { kind: 'import', original: '*' }]];
    case 'ExportNamedDeclaration':
      if (node.declaration) return bindingsOf(node.declaration);
      return node.specifiers.map(({ local, exported }) => [
        keyOf(exported, false) ?? '',
        node.source ? { kind: 'import', original: keyOf(local, false) ?? '' } : { kind: 'value' },
      ]);
    case 'ExportDefaultDeclaration':
      return [...bound('default', node.declaration), ...bindingsOf(node.declaration)];
    case 'ImportDeclaration':
      return node.specifiers.map((each) => {
        const original = each.type === 'ImportSpecifier' ? keyOf(each.imported, false) : undefined;
        return [each.local.name, { kind: 'import', original: original ?? each.local.name }];
      });
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id, init }) =>
        id.type === 'ObjectPattern' ? membersOf('', id.properties) : bound(pathOf(id)?.[0], init),
      );
    case 'ExpressionStatement': {
      if (node.expression.type !== 'AssignmentExpression') return [];
      const { left, right } = node.expression;
      const path = (pathOf(left) ?? [])
        .filter((name) => !/^(module|exports|prototype)$/.test(name))
        .join('.');
      if (path) return bound(path, right);
      return right.type === 'ObjectExpression'
        ? membersOf('', right.properties)
        : [...bound('default', right), ...bindingsOf(right)];
    }
    default:
      return 'id' in node && node.id?.type === 'Identifier' ? bound(node.id.name, node) : [];
  }
}

function bound(name: string | undefined, wrapped: Node | null): Binding[] {
  const value = wrapped && unwrap(wrapped);
  if (name === undefined) return [];
  if (isFunction(value)) return [[name, { kind: 'function', parameters: parametersOf(value) }]];
  if (!isClass(value)) return [[name, { kind: 'value' }]];
  const origins = (value.superClass && pathOf(value.superClass)?.join('.')) ?? '';
  return [
    [name, { kind: 'class', origins }],
    ...fieldsOf(name, value),
    ...membersOf(`${name}.`, value.body.body),
  ];
}

function membersOf(prefix: string, members: readonly Node[]): Binding[] {
  return members.flatMap((member) => {
    if (!('key' in member) || !member.key) return [];
    const key = keyOf(member.key, 'computed' in member && member.computed);
    const isAccessor = 'kind' in member && (member.kind === 'get' || member.kind === 'set');
    const value = !isAccessor && 'value' in member ? (member.value as Node | null) : null;
    return bound(key && prefix + key, value);
  });
}

/** What a class gives its objects without declaring it. */
function fieldsOf(name: string, definition: NodeOf<'ClassDeclaration'>): Binding[] {
  const fields: Binding[] = [];
  walk(definition, (node) => {
    const [holder, field] = (node.type === 'AssignmentExpression' && pathOf(node.left)) || [];
    if (holder === 'this' && field) fields.push([`${name}.${field}`, { kind: 'value' }]);
  });
  return fields;
}

function parametersOf({ params }: FunctionNode): string {
  function describe(node: Node): string {
    if (node.type === 'TSParameterProperty') return describe(node.parameter);
    if (node.type === 'RestElement') return `...${describe(node.argument)}`;
    if (node.type === 'AssignmentPattern') return `${describe(node.left)}?`;
    const name = node.type === 'Identifier' ? node.name : node.type === 'ArrayPattern' ? '[…]' : '{…}';
    return 'optional' in node && node.optional ? `${name}?` : name;
  }
  return `(${params.map(describe).join(', ')})`;
}
