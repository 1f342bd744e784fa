import type { Node } from 'oxc-parser';
import type { Tree } from '../../../tree/tree.js';
import { applyAdditions } from '../instrument/insertions.js';
import { SourceFile } from '../instrument/source-file.js';
import { quote } from '../probe/observe/values.js';
import { type Change, changeLiteral, TOKEN } from '../probe/protocol/observations.js';
import { parse } from '../syntax/parse.js';
import { walk } from '../syntax/tree.js';
import { isReference } from './names.js';
import type { Script } from './scripts.js';
import type { Step } from './steps.js';

/** A reader knows these for placeholders. By length, so that widths and columns stay as they were. */
const WORDS =
  `x y z k foo bar baz qux abc xyz demo spam eggs acme beta blue alpha hello gamma delta omega sample widget
gadget foobar example phoenix neptune sunshine mountain pineapple blueberry watermelon strawberry`.split(
    /\s+/,
  );
/** Codes such as `gt`, grammar, and words without which an input would no longer say which case it is. */
const TELLING = /^(..|no[nt]|the|and|for|with(out)?|bad|wrong|invalid|missing|unknown|nonexistent)$/;
const LONGEST_WORD = 10;
/** With another end, a range of characters would read as a mistake. */
const RANGE = /\[\^?\w*\w-\w[^\]]*\]/;

interface Literal {
  start: number;
  end: number;
  value: string | number;
}

/** A step's code, with the literals that may be changed. */
export interface ParsedStep extends Step {
  literals: Literal[];
}

export interface ParsedScript extends Script {
  steps: ParsedStep[];
}

/** Undefined if a step is not valid code. Comments go, since they may speak of the test's own inputs. */
export function parseScript(script: Script): ParsedScript | undefined {
  const path = script.file.replace(/\.c?js$/, '.mjs');
  function read(step: Step): ParsedStep[] {
    const parsed = parse(path, step.code);
    if (parsed.status !== 'parsed') return [];
    const [comment] = parsed.comments;
    if (comment)
      return read({
        ...step,
        code: step.code.slice(0, comment.start).trimEnd() + step.code.slice(comment.end),
      });
    // A helper stays as it is, so that examples can share it.
    return [{ ...step, literals: step.kind === 'function' ? [] : literalsIn(parsed.program) }];
  }
  const steps = script.steps.flatMap(read);
  return steps.length === script.steps.length ? { ...script, steps } : undefined;
}

function literalsIn(root: Node): Literal[] {
  const found: Literal[] = [];
  walk(root, (node, parent) => {
    if (/^(TS\w*(Type|Annotation)\w*|JSXAttribute)$/.test(node.type) && node.type !== 'TSTypeAssertion')
      return false;
    if (node.type !== 'Literal' || !isReference(node, parent) || parent?.type === 'MemberExpression')
      return true;
    // A factor is a unit, as in `7 * 60`.
    if (parent?.type === 'BinaryExpression' && parent.operator === '*' && parent.right === node) return true;
    const { start, end, value, raw } = node;
    if (
      (typeof value === 'string' && !RANGE.test(value)) ||
      (typeof value === 'number' && raw === String(value))
    )
      found.push({ start, end, value });
    return true;
  });
  return found;
}

/** The words in the literals of source files. An example keeps them, since the code may look for them. */
export function vocabularyOf(tree: Tree, paths: readonly string[]): Set<string> {
  const words = new Set<string>();
  for (const path of paths) {
    const original = tree.get(path);
    const file = original && SourceFile.open(path, original);
    if (!file) continue;
    walk(file.program, (node) => {
      const isText = node.type === 'Literal' || node.type === 'TemplateElement';
      if (isText) for (const token of tokensOf(file.source(node))) words.add(token);
    });
  }
  return words;
}

function tokensOf(value: string | number): string[] {
  return (String(value).match(TOKEN) ?? []).map((token) => token.toLowerCase());
}

/** What to try in place of a script's numbers, and of one word in each step. */
export function optionsFor(
  { steps }: ParsedScript,
  vocabulary: ReadonlySet<string>,
): Record<string, string[]> {
  // A word that the script also has as a name, such as a field's, must go on matching it.
  const names = new Set(
    steps.flatMap(
      (step) =>
        rewrite(step, () => ' ')
          .toLowerCase()
          .match(/[a-z]+/g) ?? [],
    ),
  );
  const inputs = steps.map(({ literals }) => literals.flatMap(({ value }) => tokensOf(value)));
  const taken = new Set([...inputs.flat(), ...vocabulary, ...names]);
  const options = new Map<string, string[]>();
  for (const tokens of inputs) {
    for (const token of tokens.filter((each) => /^\d{1,12}$/.test(each) && Number(each) > 1)) {
      const strides = Number(token) % 100 === 0 ? [100, 200] : [1, 2, -1];
      options.set(
        token,
        strides.map((stride) => String(Number(token) + stride).padStart(token.length, '0')),
      );
    }
    // One word is enough, and leaves the rest as readable as its author made it.
    const free = tokens.filter(
      (token) => /^[a-z]/.test(token) && !TELLING.test(token) && !vocabulary.has(token) && !names.has(token),
    );
    const [word] = free;
    const other = WORDS.find(
      (each) => each.length === Math.min(word?.length ?? 0, LONGEST_WORD) && !taken.has(each),
    );
    if (!word || !other || free.some((token) => options.has(token))) continue;
    options.set(word, [other]);
    taken.add(other);
  }
  return Object.fromEntries(options);
}

/** The code with each literal handed to a function, which may change it. */
export function withChangeableLiterals({ code, literals }: ParsedStep, call: string): string {
  return applyAdditions(
    code,
    literals.flatMap(({ start, end }) => [
      [start, `${call}(`],
      [end, ')'],
    ]),
  );
}

/** The script with other inputs. A step is undefined where it only repeats a question of the test's own. */
export function changeSteps({ steps }: ParsedScript, change: Change): (Step | undefined)[] {
  const variables = new Set(steps.flatMap(({ kind, declares }) => (kind === 'function' ? [] : declares)));
  const touched = new Set<string>();
  return steps.map((step) => {
    const code = rewrite(step, ({ value }, raw) => {
      const other = changeLiteral(value, change);
      return other === value ? raw : typeof other === 'number' ? String(other) : quote(other, raw[0]);
    });
    const names = [...step.reads, ...step.declares].filter((name) => variables.has(name));
    const isFresh = code !== step.code || names.some((name) => touched.has(name));
    for (const name of isFresh ? names : []) touched.add(name);
    return isFresh || step.kind !== 'question' ? { ...step, code } : undefined;
  });
}

function rewrite({ code, literals }: ParsedStep, write: (literal: Literal, raw: string) => string): string {
  return literals.reduceRight(
    (text, each) =>
      text.slice(0, each.start) + write(each, code.slice(each.start, each.end)) + text.slice(each.end),
    code,
  );
}
