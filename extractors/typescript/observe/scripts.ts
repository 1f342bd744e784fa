import { closure } from '../../../base/collections.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import type { SourceFile } from '../instrument/source-file.js';
import { type TestCall, testFunctionOf } from '../instrument/test-calls.js';
import { type FunctionNode, isFunction } from '../syntax/tree.js';
import { namesBoundBy } from './names.js';
import { HOLE, type Step, StepReader } from './steps.js';
import { type Import, statementsOf, surroundingsOf } from './surroundings.js';

/** A test without its runner: what it sets up, and what it looks at. */
export interface Script {
  test: TestId;
  file: string;
  imports: Import[];
  steps: Step[];
}

const MAX_QUESTIONS = 6;
const HOLES = new RegExp(`(\\.\\.\\.)?${HOLE}([^${HOLE}]*)${HOLE}`, 'g');

export function callbackOf(test: TestCall): FunctionNode | undefined {
  // A project's own wrapper may run it in a state that no example would show.
  return testFunctionOf(test) && test.call.arguments.findLast(isFunction);
}

/** One script, or one for each question where they have no state in common. */
export function scriptsOf(file: SourceFile, test: TestCall, calls: readonly TestCall[]): Script[] {
  const callback = callbackOf(test);
  if (!callback) return [];
  const around = surroundingsOf(file, test, callback, calls);
  const body = statementsOf(callback);
  const declaredBy = (statement: (typeof body)[number]): string[] =>
    statement.type === 'VariableDeclaration'
      ? namesBoundBy(statement.declarations[0]?.id)
      : namesBoundBy('id' in statement ? statement.id : null);
  for (const name of [...around.statements, ...body].flatMap(declaredBy)) around.tools.delete(name);
  for (const name of body.flatMap(declaredBy)) around.varying.delete(name);

  const reader = new StepReader(file, around);
  // A name whose declaration cannot be shown, such as a helper that holds assertions.
  const lost = new Set<string>();
  const context = around.statements.flatMap((statement) => {
    const steps = reader.read(statement);
    if (steps?.every(({ kind, logs }) => kind !== 'question' && !logs)) return steps;
    for (const name of declaredBy(statement)) lost.add(name);
    return [];
  });
  const own: Step[] = [];
  for (const statement of body) {
    const steps = reader.read(statement);
    if (!steps && declaredBy(statement).length === 0) break;
    for (const name of declaredBy(statement))
      if (steps) lost.delete(name);
      else lost.add(name);
    own.push(...(steps ?? []));
  }

  function toScript(wanted: readonly Step[]): Script[] {
    const steps = tidy(withContext(withoutUnused(wanted), context));
    const names = new Set(steps.flatMap(({ reads }) => [...reads]));
    const declared = new Set(steps.flatMap(({ declares }) => declares));
    if (steps.length === 0 || [...names].some((name) => lost.has(name))) return [];
    const imports = [...names].flatMap((name) =>
      declared.has(name) ? [] : (around.imports.get(name) ?? []),
    );
    return [{ test: test.id, file: file.path, imports, steps }];
  }

  const questions = own.filter(({ kind }) => kind === 'question');
  const alone = questions.map((question) =>
    toScript([...own.slice(0, own.indexOf(question)).filter((step) => step.kind !== 'question'), question]),
  );
  const isRow = ([script]: Script[]): boolean =>
    script?.steps.filter(({ kind }) => kind !== 'function').length === 1;
  if (questions.length > 0 && !own.some(({ logs }) => logs) && alone.every(isRow)) return alone.flat();
  const last = questions[MAX_QUESTIONS - 1];
  return toScript(last ? own.slice(0, own.indexOf(last) + 1) : own);
}

/** Leaves out what follows the last look, and the variables that only held what the test expected. */
function withoutUnused(steps: readonly Step[]): Step[] {
  const end = steps.some(({ logs }) => logs)
    ? steps.length
    : steps.findLastIndex(({ kind }) => kind === 'question') + 1;
  const all = steps.slice(0, end);
  const needed = closure(
    all.filter(({ declares }) => declares.length === 0),
    ({ reads }) => all.filter(({ declares }) => declares.some((name) => reads.has(name))),
  );
  return all.filter((step) => needed.has(step));
}

/** Puts in front the declarations that the steps need, and the statements that work on those. */
function withContext(steps: readonly Step[], context: readonly Step[]): Step[] {
  const local = new Set(steps.flatMap(({ declares }) => declares));
  const needed = closure(steps, (step) =>
    context.filter((each) => {
      if (each.declares.length === 0)
        return (
          step.kind === 'statement' &&
          !steps.includes(step) &&
          step.declares.some((name) => each.reads.has(name))
        );
      // An inner declaration hides an outer one.
      const isSeen = (name: string): boolean =>
        !local.has(name) && context.findLast(({ declares }) => declares.includes(name)) === each;
      return each.declares.some((name) => step.reads.has(name) && isSeen(name));
    }),
  );
  return [...context.filter((step) => needed.has(step)), ...steps];
}

/** Writes steps as a person would have, who had no hooks and no assertions to think of. */
function tidy(given: readonly Step[]): Step[] {
  let steps = [...given];
  const users = (name: string): Step[] => steps.filter(({ reads }) => reads.has(name));
  const emptyDeclarationOf = (name: string): Step | undefined =>
    steps.find(({ code, declares }) => declares.includes(name) && /^(let|var) [\w$]+(:[^=]*)?$/.test(code));

  // `let a` and `a = 1` become `let a = 1`.
  for (const step of given) {
    const names = /^([\w$]+|\[[\w$, ]+\]) = /.exec(step.code)?.[1]?.match(/[\w$]+/g) ?? [];
    const empty = names.map(emptyDeclarationOf);
    if (step.kind !== 'statement' || names.length === 0 || empty.includes(undefined)) continue;
    if (names.some((name) => users(name)[0] !== step)) continue;
    const isFixed = names.every((name) =>
      users(name).every(
        (each) =>
          each === step ||
          !new RegExp(`\\b${name.replaceAll('$', '\\$')}\\s*(\\S{0,2}=(?![=>])|\\+\\+|--)`).test(each.code),
      ),
    );
    const joined = { ...step, code: `${isFixed ? 'const' : 'let'} ${step.code}`, declares: [...names] };
    steps = steps.flatMap((each) => (each === step ? joined : empty.includes(each) ? [] : each));
  }

  // `const a = f()` and a look at `a` become a look at `f()`.
  for (const step of [...steps]) {
    const [, name = '', value = ''] = /^(?:const|let|var) ([\w$]+) = (?!\{)(.*)$/s.exec(step.code) ?? [];
    const next = steps[steps.indexOf(step) + 1];
    if (
      step.kind !== 'statement' ||
      next?.kind !== 'question' ||
      next.code !== name ||
      users(name).length > 1
    )
      continue;
    steps = steps.flatMap((each) =>
      each === next ? [] : each === step ? { ...step, kind: 'question', code: value, declares: [] } : each,
    );
  }
  return steps;
}

/** The expressions that a table fills in. */
export function holesOf({ steps }: Script): string[] {
  return steps.flatMap(({ code }) => [...code.matchAll(HOLES)].map(([, , expression = '']) => expression));
}

/** The script of one case, if each of its values can be written as code. */
export function fillHoles(script: Script, values: Readonly<Record<string, string>>): Script | undefined {
  if (holesOf(script).some((hole) => !Object.hasOwn(values, hole))) return undefined;
  const fill = (_: string, dots: string | undefined, hole: string): string => {
    const value = values[hole] ?? '';
    return dots && value.startsWith('[') ? value.slice(1, -1) : (dots ?? '') + value;
  };
  return {
    ...script,
    steps: script.steps.map((step) => ({ ...step, code: step.code.replace(HOLES, fill) })),
  };
}
