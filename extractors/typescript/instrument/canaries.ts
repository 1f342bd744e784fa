import type { Node } from 'oxc-parser';
import { keyOf, pathOf, textOf, unwrap } from '../syntax/tree.js';
import { callIfDefined, GLOBALS } from './globals.js';
import type { SourceFile } from './source-file.js';
import { type TestCall, testFunctionOf } from './test-calls.js';

const ASSERTION_LIBRARY = /^((node:)?assert(\/strict)?|chai|vitest|@jest\/globals|expect(\.js)?)$/;

/**
 * Code for the end of a test file, which declares two tests that must fail. They are declared as the file's own tests
 * are, and get the assertions that those use. So whatever was done to either shows.
 */
export function canaryCode(file: SourceFile, calls: readonly TestCall[], name: string): string {
  const own = calls.map(testFunctionOf).find((each) => each !== undefined);
  const declare = own ?? [GLOBALS.canary, 'test'];
  const tools = [...assertionsOf(file)].map(
    ([local, original]) => `[${JSON.stringify(original)},()=>${local}]`,
  );
  const canary = (title: string, args: string): string =>
    `\n;if(typeof ${declare[0]}!="undefined"){${callIfDefined(GLOBALS.declaring, `${file.path}::${title}`)};` +
    `${declare.join('.')}("${title}",function(){return ${GLOBALS.canary}(${args})})}`;
  return canary(`${name}a`, `arguments[0],[${tools.join()}]`) + canary(`${name}b`, '');
}

/** The local names that stand for an assertion library or a part of one, each with its name there. */
function assertionsOf({ program }: SourceFile): Map<string, string> {
  const found = new Map(['expect', 'assert'].map((name) => [name, name]));
  const whole = (library: string): string =>
    library === 'chai' ? 'chai' : /expect/.test(library) ? 'expect' : 'assert';
  function bind(local: Node, library: string | undefined, member: string | undefined): void {
    if (local.type !== 'Identifier') return;
    // A helper of the project's own may have any meaning.
    if (library === undefined || !ASSERTION_LIBRARY.test(library)) found.delete(local.name);
    else
      found.set(
        local.name,
        member === undefined || /^(default|strict)$/.test(member) ? whole(library) : member,
      );
  }

  for (const statement of program.body) {
    if (statement.type === 'FunctionDeclaration' && statement.id) found.delete(statement.id.name);
    if (statement.type === 'ImportDeclaration' && statement.importKind !== 'type')
      for (const each of statement.specifiers) {
        if (each.type === 'ImportSpecifier' && each.importKind === 'type') continue;
        const member = each.type === 'ImportSpecifier' ? keyOf(each.imported, false) : undefined;
        bind(each.local, statement.source.value, member);
      }
    if (statement.type !== 'VariableDeclaration') continue;
    for (const { id, init } of statement.declarations) {
      const { library, member } = init ? originOf(unwrap(init), found) : {};
      bind(id, library, member);
      if (id.type === 'ObjectPattern')
        for (const each of id.properties)
          if (each.type === 'Property') bind(each.value, library, keyOf(each.key, each.computed));
    }
  }
  return found;
}

/** Reads `require('assert')`, `require('chai').expect` and `chai.expect`. */
function originOf(node: Node, known: ReadonlyMap<string, string>): { library?: string; member?: string } {
  if (node.type === 'MemberExpression')
    return { ...originOf(unwrap(node.object), known), member: keyOf(node.property, node.computed) };
  if (node.type === 'Identifier') return known.get(node.name) === 'chai' ? { library: 'chai' } : {};
  const isRequire = node.type === 'CallExpression' && pathOf(node.callee)?.join() === 'require';
  return isRequire ? { library: textOf(node.arguments[0]) } : {};
}
