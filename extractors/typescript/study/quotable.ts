import type { Node } from 'oxc-parser';
import type { Quotable } from '../../seam/study.js';
import { isData } from '../syntax/expressions.js';
import type { Module } from '../syntax/module.js';
import { namesIn } from '../syntax/scopes.js';
import { tokenize } from '../syntax/tokens.js';
import { calleeOf, isFunction, nameOf, unwrap, walk } from '../syntax/tree.js';

const MAX_TOKENS = 6;
const GLOBALS = /^(Array|Number|Object|String|Math|Date|isNaN|isFinite|NaN|Infinity)$/;

/** The line of each `throw` that one short condition on parameters leads to, with that condition. */
export function findGuards({ source, program }: Module): Quotable[] {
  const guards: Quotable[] = [];
  walk(program, (node) => {
    if (!isFunction(node) || node.body?.type !== 'BlockStatement') return;
    const parameters = new Set(node.params.flatMap(namesIn).map(({ name }) => name));
    walk(node.body, (inner) => {
      if (inner.type === 'AssignmentExpression') parameters.delete(nameOf(inner.left) ?? '');
    });
    for (const statement of node.body.body) {
      // After a way out, the condition alone no longer says when it throws.
      if (returns(statement)) break;
      if (statement.type !== 'IfStatement') continue;
      const { test, consequent } = statement;
      const last = consequent.type === 'BlockStatement' ? consequent.body.at(-1) : consequent;
      const code = source.slice(test).replace(/\s+/g, ' ');
      const tokens = tokenize(code);
      const isPublic = tokens.every(({ kind, text }) =>
        kind === 'variable'
          ? parameters.has(text) || GLOBALS.test(text)
          : text !== 'this' && !/^[_#]/.test(text),
      );
      if (last?.type === 'ThrowStatement' && isPublic && tokens.length <= MAX_TOKENS)
        guards.push({ line: source.rowAt(last.start) + 1, code });
    }
  });
  return guards;
}

function returns(statement: Node): boolean {
  let found = false;
  walk(statement, (node) => {
    found ||= node.type === 'ReturnStatement';
    return !isFunction(node);
  });
  return found;
}

/** The constants outside functions that hold nothing but literals. */
export function findData({ source, program }: Module): Quotable[] {
  const data: Quotable[] = [];
  walk(program, (node) => {
    const given =
      node.type === 'VariableDeclarator'
        ? node.init
        : node.type === 'PropertyDefinition'
          ? node.value
          : undefined;
    let value = given && unwrap(given);
    if (value && 'arguments' in value && /^(Set|Map|freeze)$/.test(calleeOf(value)))
      value = value.arguments[0];
    if (value && isData(value)) {
      const parts = tokenize(source.slice(value)).filter(({ kind }) => kind === 'comment');
      const plain = parts.reduceRight(
        (text, { start, end }) => text.slice(0, start) + ' '.repeat(end - start) + text.slice(end),
        source.slice(value),
      );
      const code = plain
        .replace(/\s*\n\s*/g, ' ')
        .replace(/^\[ |,? \]$/g, (mark) => mark.replace(/[, ]/g, ''))
        .replace(/, \}$/, ' }');
      data.push({ line: source.rowAt(node.start) + 1, code });
    }
    return !isFunction(node);
  });
  return data;
}
