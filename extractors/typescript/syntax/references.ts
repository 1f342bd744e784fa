import type { Node, Program } from 'oxc-parser';
import { type Name, namesScopedTo } from './scopes.js';
import {
  calleeOf,
  childrenOf,
  isClass,
  isFunction,
  keyOf,
  type NodeOf,
  pathOf,
  textOf,
  unwrap,
} from './tree.js';

/** A use of a name, with the members that are then looked up on it. */
export interface Reference {
  /** The whole expression. */
  node: Node;
  /** A `name` is the first of the path. A `module` is loaded on the spot, and an `unknown` is any other object. */
  origin: 'name' | 'this' | 'super' | 'module' | 'unknown';
  /** Where the name is declared, unless it is a global. */
  declared?: Name | undefined;
  specifier?: string | undefined;
  path: string[];
  /** Where the names of the path are written. */
  spellings: Node[];
  /** A `base` is what a class extends. */
  moment: 'load' | 'call' | 'type' | 'base';
  /** It is called, constructed, rendered or taken apart, and not only handed on. */
  isInvoked?: boolean;
}

interface Scope {
  names: ReadonlyMap<string, Name>;
  outer: Scope | undefined;
}

interface Context {
  scope: Scope | undefined;
  moment: Reference['moment'];
}

/** TypeScript's syntax is about types, apart from this. */
const RUNS =
  /^TS(Enum|Module|Abstract|ParameterProperty|ExportAssignment|(As|Satisfies|NonNull|Instantiation)Expression|TypeAssertion)/;
const NAMES_NOTHING =
  /^(MetaProperty|(Break|Continue)Statement|(Import|ExportAll)Declaration|ExportSpecifier|TSTypePredicate)$/;
/** These call their callback at once. */
export const ITERATES = /^(forEach|map|flatMap|filter|reduce|some|every|find|sort|from|replace)$/;
const MOCKS = /^(vi|jest)\.(do|unstable_)?(mock|unmock|(require|import)(Actual|Mock))/i;
/** What JSX calls without naming it. */
const JSX_FACTORIES = ['React', 'h'];

export function findReferences(program: Program): Reference[] {
  const references: Reference[] = [];
  const immediate = new Set<Node>();
  /** Local variables that hold a module. */
  const aliases = new Map<Name | undefined, Reference>();

  function add(node: Node, { moment }: Context, fields: Partial<Reference>): Reference {
    const reference: Reference = { node, origin: 'unknown', path: [], spellings: [], moment, ...fields };
    references.push(reference);
    return reference;
  }

  function addName(node: Node, name: string, context: Context): Reference {
    const declared = findName(context.scope, name);
    return add(node, context, { origin: 'name', declared, path: [name], spellings: [node] });
  }

  function addMember(node: Node, object: Node, key: Node, name: string, context: Context): Reference {
    const reference = visit(object, context) ?? add(node, context, {});
    reference.node = node;
    reference.path.push(name);
    reference.spellings.push(key);
    return reference;
  }

  /** A member that is named apart from its object, as in a pattern. */
  function addApart(key: Node, name: string, object: Reference | undefined, context: Context): void {
    const path = [...(object?.path ?? []), name];
    add(key, context, { ...object, node: key, path, spellings: [key], isInvoked: true });
  }

  function bind(pattern: Node | null, context: Context, object?: Reference): void {
    if (!pattern) return;
    if (pattern.type === 'Property') {
      const name = keyOf(pattern.key, pattern.computed);
      if (name === undefined) visit(pattern.key, context);
      else addApart(pattern.key, name, object, context);
      bind(pattern.value, context);
      return;
    }
    for (const child of childrenOf(pattern)) {
      const isCode =
        /^(TSTypeAnnotation|Decorator)$/.test(child.type) ||
        (pattern.type === 'AssignmentPattern' && child === pattern.right);
      if (isCode) visit(child, context);
      else bind(child, context, pattern.type === 'ObjectPattern' ? object : undefined);
    }
  }

  function visitCall(
    node: NodeOf<'CallExpression' | 'NewExpression'>,
    context: Context,
  ): Reference | undefined {
    const callee = pathOf(node.callee)?.join('.') ?? '';
    const [first, second] = node.arguments;
    const specifier = textOf(first);
    if (callee === 'require' && specifier !== undefined)
      return add(node, context, { origin: 'module', specifier });
    // A mock needs its file, whenever it is made.
    if (MOCKS.test(callee) && specifier) add(node, context, { origin: 'module', specifier, moment: 'load' });

    immediate.add(unwrap(node.callee));
    if (first && ITERATES.test(calleeOf(node))) for (const each of node.arguments) immediate.add(each);
    const called = visit(node.callee, context);
    if (called) called.isInvoked = true;
    if (node.typeArguments) visit(node.typeArguments, context);
    const [object] = node.arguments.map((each) => visit(each, context));
    const spied = /(^|\.)(spyOn|spy|stub|mock\.method)$/.test(callee) ? textOf(second) : undefined;
    if (second && spied) addApart(second, spied, object, context);
    return undefined;
  }

  /** Gives the reference that an expression is, if it is one. */
  function visit(node: Node, outer: Context): Reference | undefined {
    if (NAMES_NOTHING.test(node.type)) return undefined;
    const context = enter(node, outer, immediate.has(node));
    switch (node.type) {
      case 'Identifier':
        // In a type, it may be a parameter's label.
        if (!node.typeAnnotation) return addName(node, node.name, context);
        break;
      case 'JSXIdentifier':
        return addName(node, node.name, context);
      case 'ThisExpression':
        return add(node, context, { origin: 'this' });
      case 'Super':
        return add(node, context, { origin: 'super' });
      case 'MemberExpression': {
        const name = keyOf(node.property, node.computed);
        if (name !== undefined) return addMember(node, node.object, node.property, name, context);
        break;
      }
      case 'JSXMemberExpression':
        return addMember(node, node.object, node.property, node.property.name, context);
      case 'TSQualifiedName':
        return addMember(node, node.left, node.right, node.right.name, context);
      case 'CallExpression':
      case 'NewExpression':
        return visitCall(node, context);
      case 'ImportExpression': {
        const specifier = textOf(node.source);
        if (specifier !== undefined) return add(node, context, { origin: 'module', specifier });
        break;
      }
      case 'AwaitExpression': {
        const awaited = visit(node.argument, context);
        return awaited?.origin === 'module' ? awaited : undefined;
      }
      case 'VariableDeclarator': {
        const value = node.init ? visit(node.init, context) : undefined;
        if (value?.origin === 'module' && node.id.type === 'Identifier' && context.scope?.outer)
          aliases.set(node.id, value);
        if (value && (node.id.type === 'ObjectPattern' || aliases.has(node.id as Name)))
          value.isInvoked = true;
        bind(node.id, context, value);
        return undefined;
      }
      case 'JSXOpeningElement':
      case 'JSXOpeningFragment':
        for (const name of JSX_FACTORIES) addName(node, name, context).spellings = [];
        break;
    }

    const inner = unwrap(node) === node ? undefined : (node as NodeOf<'ChainExpression'>).expression;
    let result: Reference | undefined;
    for (const child of childrenOf(node)) {
      const role = roleOf(child, node);
      if (role === 'pattern') bind(child, context);
      else if (role !== 'label') {
        const isOwnMoment =
          role === 'base' ? context.moment === 'load' : role === 'call' && context.moment !== 'type';
        const reference = visit(
          child,
          isOwnMoment && role !== 'code' && role !== 'tag' ? { ...context, moment: role } : context,
        );
        if (reference && role === 'tag') reference.isInvoked = true;
        if (child === inner) result = reference;
      }
    }
    return result;
  }

  visit(program, { scope: undefined, moment: 'load' });
  return references.map((reference) => {
    const alias = aliases.get(reference.declared);
    if (!alias) return reference;
    const path = [...alias.path, ...reference.path.slice(1)];
    return { ...reference, origin: 'module', specifier: alias.specifier, declared: undefined, path };
  });
}

function enter(node: Node, { scope, moment }: Context, runsAtOnce: boolean): Context {
  const names = namesScopedTo(node);
  const isType = moment === 'type' || (node.type.startsWith('TS') && !RUNS.test(node.type));
  const isDeferred = isFunction(node) && !runsAtOnce;
  const hasScope = names.length > 0 || node.type === 'Program';
  return {
    // Of several declarations of one name, the first counts.
    scope: hasScope
      ? { names: new Map(names.toReversed().map((each) => [each.name, each])), outer: scope }
      : scope,
    moment: isType ? 'type' : isDeferred ? 'call' : moment,
  };
}

function findName(scope: Scope | undefined, name: string): Name | undefined {
  return scope && (scope.names.get(name) ?? findName(scope.outer, name));
}

/** What a child is to its parent. A `label` is a name that refers to nothing, and a `call` is evaluated later. */
function roleOf(child: Node, parent: Node): 'pattern' | 'label' | 'base' | 'call' | 'tag' | 'code' {
  const fields = parent as { key?: Node; computed?: boolean; id?: Node; label?: Node; name?: unknown };
  if (child === fields.id || child === fields.label || (child === fields.key && !fields.computed))
    return 'label';
  if (child === fields.name) {
    const isComponent = child.type !== 'JSXIdentifier' || !/^[a-z]/.test(child.name);
    return /^JSX(Opening|Closing)Element$/.test(parent.type) && isComponent ? 'tag' : 'label';
  }
  const isParameter = 'params' in parent && !parent.type.startsWith('TSTypeParameter');
  if (isParameter && (parent.params as Node[]).includes(child)) return 'pattern';
  if (parent.type === 'CatchClause' && child === parent.param) return 'pattern';
  if (parent.type === 'TaggedTemplateExpression' && child === parent.tag) return 'tag';
  if (isClass(parent) && child === parent.superClass) return 'base';
  const isField = parent.type === 'PropertyDefinition' && !parent.static && child === parent.value;
  return isField ? 'call' : 'code';
}
