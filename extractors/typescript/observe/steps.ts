import type { Node } from 'oxc-parser';
import type { SourceFile } from '../instrument/source-file.js';
import { isFunction, pathOf, unwrap, walk } from '../syntax/tree.js';
import { type Assertion, readAssertion, readRequest } from './assertions.js';
import { isReference, namesBoundBy, namesDeclaredIn } from './names.js';
import { type Surroundings, statementsOf } from './surroundings.js';

/** One statement of an example. */
export interface Step {
  /** A `question` is an expression whose value is shown. A `function` only defines one. */
  kind: 'statement' | 'question' | 'function';
  /** Without a semicolon. What a table fills in stands between two `HOLE` marks. */
  code: string;
  declares: string[];
  reads: ReadonlySet<string>;
  /** It prints something, where the test had an assertion in a callback or a loop. */
  logs: boolean;
}

export const HOLE = '\0';

/** They mean something else, or nothing, outside the test's file. */
const OF_THE_FILE = /^(__dirname|__filename|require|module|arguments)$/;
const LOOP = /^(For|While|DoWhile)/;

/** Turns the statements of a test into steps, in which each assertion has become a look at its subject. */
export class StepReader {
  #requests = 0;

  constructor(
    private readonly file: SourceFile,
    private readonly around: Surroundings,
  ) {}

  /** Undefined for a statement that only makes sense in a test. */
  read(statement: Node): Step[] | undefined {
    const expression = expressionOf(statement);
    const assertion = expression && readAssertion(expression, this.around.tools);
    if (assertion) return this.#questions(assertion);
    const request = expression && readRequest(expression);
    if (request) return this.#request(request.request, request.headers);
    if (expression) {
      const target = expression.type === 'AssignmentExpression' ? pathOf(expression.left) : undefined;
      // It would change what the other examples give.
      if (target && target.length > 1 && this.#isShared(target[0] ?? '')) return undefined;
      return this.#step('statement', expression, statement.type === 'ReturnStatement' ? 'await ' : '');
    }
    if (statement.type === 'VariableDeclaration') {
      const [first] = statement.declarations;
      const kind = isFunction(first?.init) ? 'function' : 'statement';
      return first && this.#step(kind, first, `${statement.kind} `, '', namesBoundBy(first.id));
    }
    const name = 'id' in statement ? namesBoundBy(statement.id) : [];
    return statement.type === 'ReturnStatement'
      ? undefined
      : this.#step(name.length > 0 ? 'function' : 'statement', statement, '', '', name);
  }

  #isShared(name: string): boolean {
    return this.around.imports.has(name) || name in globalThis;
  }

  #questions({ subject, isCalled, isAwaited, ending = '' }: Assertion): Step[] | undefined {
    const value = subject && unwrap(subject);
    if (!value || value.type === 'Literal' || isTypeOfVariable(value)) return [];
    const opening = isAwaited ? 'await ' : '';
    if (!isCalled || !isFunction(value)) {
      const isBare =
        !ending || (!isAwaited && /^(Identifier|MemberExpression|CallExpression)$/.test(value.type));
      const closing = `${isCalled ? '()' : ''}${isBare ? '' : ')'}${ending}`;
      return this.#step('question', subject, `${isBare ? '' : '('}${opening}`, closing);
    }
    const statements = statementsOf(value);
    const last = statements.at(-1);
    const expression =
      last?.type === 'VariableDeclaration' ? last.declarations[0]?.init : last && expressionOf(last);
    const before = statements.slice(0, -1).map((each) => this.read(each));
    const question =
      expression && this.#step('question', expression, expression.type === 'AwaitExpression' ? '' : opening);
    return question && !before.includes(undefined)
      ? [...before.flatMap((each) => each ?? []), ...question]
      : undefined;
  }

  #request(request: Node, headers: readonly string[]): Step[] | undefined {
    const name = `response${this.#requests++ ? this.#requests : ''}`;
    const sent = this.#step('statement', request, `const ${name} = await `, '', [name]);
    const parts = [
      `[${name}.status, ${name}.text]`,
      ...headers.map((header) => `${name}.headers[${JSON.stringify(header).replaceAll('"', "'")}]`),
    ];
    const ask = (code: string): Step => ({
      kind: 'question',
      code,
      declares: [],
      reads: new Set([name]),
      logs: false,
    });
    const inOneLine = (step: Step): Step => ({ ...step, code: step.code.replace(/\)\n\s*\./g, ').') });
    return sent && [...sent.map(inOneLine), ...parts.map(ask)];
  }

  #step(
    kind: Step['kind'],
    node: Node,
    opening = '',
    closing = '',
    declares: string[] = [],
  ): Step[] | undefined {
    const notes = { reads: new Set<string>(), own: namesDeclaredIn(node), logs: false, isUsable: true };
    const written = this.#write(node, notes);
    const lineStart = this.file.text.lastIndexOf('\n', node.start) + 1;
    const [indent = ''] = /^[ \t]*/.exec(this.file.text.slice(lineStart, node.start)) ?? [];
    // The spaces in a template are a part of its value.
    const aligned = /`[^`]*\n/.test(written) ? written : written.replaceAll(`\n${indent}`, '\n');
    const code = `${opening}${aligned.replace(/;$/, '')}${closing}`.replaceAll('\r\n', '\n');
    const step = {
      kind,
      code: code.startsWith('{') && kind === 'question' ? `(${code})` : code,
      declares,
      reads: notes.reads,
      logs: notes.logs,
    };
    return notes.isUsable ? [step] : undefined;
  }

  /** The text of a node, with holes, and with `console.log` in place of the assertions within it. */
  #write(
    root: Node,
    notes: { reads: Set<string>; own: Set<string>; logs: boolean; isUsable: boolean },
  ): string {
    const { tools, varying } = this.around;
    const isOuter = (name: string | undefined, names: ReadonlySet<string>): boolean =>
      name !== undefined && names.has(name) && !notes.own.has(name);
    const outerTools = new Set([...tools].filter((name) => !notes.own.has(name)));
    const [methods, callees] = [[] as Node[], new Set<Node>()];
    let [result, done] = ['', root.start];
    const replace = ({ start, end }: Node, text: string): false => {
      result += this.file.text.slice(done, start) + text;
      done = end;
      return false;
    };

    walk(root, (node, parent) => {
      if (node.start < done) return false;
      if (/^(Function(Expression|Declaration)|ClassBody)$/.test(node.type)) methods.push(node);
      if (node.type === 'CallExpression') callees.add(node.callee);
      const stands = parent?.type === 'ExpressionStatement' || (isFunction(parent) && parent.body === node);
      const assertion =
        stands && node.type !== 'BlockStatement' ? readAssertion(node, outerTools) : undefined;
      if (assertion) {
        const { subject, isCalled, isAwaited, ending } = assertion;
        if (isCalled || isAwaited || ending) notes.isUsable = false;
        notes.logs = true;
        // `done()` leaves nothing to show.
        return replace(node, `console.log(${subject ? this.#write(subject, notes) : "'done'"})`);
      }
      if (node.type === 'Property' && node.shorthand && isOuter(pathOf(node.value)?.[0], varying))
        return replace(node, `${this.file.source(node)}: ${HOLE}${this.file.source(node)}${HOLE}`);
      const path = node.type === 'Identifier' || node.type === 'MemberExpression' ? pathOf(node) : undefined;
      if (path && isReference(node, parent)) {
        const isMethod = path.length > 1 && callees.has(node);
        if (isOuter(path[0], varying) && !isMethod)
          return replace(node, HOLE + this.file.source(node) + HOLE);
        if (/^(vi|jest)\.fn$/.test(path.join('.'))) return !notes.reads.add(path[0] ?? '');
        if (node.type === 'Identifier' && !notes.own.has(node.name)) notes.reads.add(node.name);
        if (node.type === 'Identifier' && (outerTools.has(node.name) || OF_THE_FILE.test(node.name)))
          notes.isUsable = false;
      }
      if (node.type === 'JSXIdentifier') notes.reads.add(node.name);
      const isLoose =
        node.type === 'ThisExpression' &&
        !methods.some(({ start, end }) => start <= node.start && node.end <= end);
      if (isLoose || node.type === 'MetaProperty' || node.type === 'ImportExpression') notes.isUsable = false;
      // A loop over a table would show all of the test's answers.
      if (LOOP.test(node.type) && /\b(expect|assert)\b/.test(this.file.source(node))) notes.isUsable = false;
      return true;
    });
    return result + this.file.text.slice(done, root.end);
  }
}

/** Its value says as much, where a test goes on to check that. */
function isTypeOfVariable(node: Node): boolean {
  return node.type === 'UnaryExpression' && node.operator === 'typeof' && node.argument.type === 'Identifier';
}

function expressionOf(statement: Node): Node | undefined {
  if (statement.type === 'ReturnStatement') return statement.argument ?? undefined;
  return statement.type === 'ExpressionStatement' ? statement.expression : undefined;
}
