import { type Command, forEachChild, parse, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { joinPath } from '../config/files.js';
import { CHECKOUT, type CiStep, UNKNOWN, type Variables } from './job.js';

/** A simple command of a script, as far as it can be known without running any. */
export interface ShellCommand extends Omit<CiStep, 'script'> {
  words: string[];
  /** It runs in the background or in a pipe, and so does not do the same when it is run alone. */
  isConcurrent?: true;
  /** The text of a here-document. */
  input?: string;
  output?: { path: string; appends: boolean };
}

const CHECKOUT_VARIABLES = ['GITHUB_WORKSPACE', 'CI_PROJECT_DIR', 'TRAVIS_BUILD_DIR'];
const BRANCHES = new Set(['If', 'Case', 'For', 'While']);

/** The commands in their order, following `cd` and the variables that the script sets. */
export function readScript({ script, ...start }: CiStep, args: readonly string[] = []): ShellCommand[] {
  const commands: ShellCommand[] = [];
  let state = start;

  function visit(node: SyntaxNode, isConditional: boolean): void {
    const before = state;
    const isConcurrent =
      (node.type === 'Statement' && node.background) ||
      (node.type === 'Pipeline' && node.commands.length > 1);
    const first = commands.length;
    if (node.type === 'Command') run(node, isConditional);
    else if (node.type !== 'Function')
      forEachChild(node, (child) => visit(child, isConditional || BRANCHES.has(node.type)));
    if (node.type === 'Subshell') state = before;
    if (isConcurrent) for (const command of commands.slice(first)) command.isConcurrent = true;
  }

  function run(node: Command, isConditional: boolean): void {
    const lookUp = (name: string): string | undefined => {
      if (CHECKOUT_VARIABLES.includes(name)) return CHECKOUT;
      if (name === 'PWD') return `${CHECKOUT}/${state.folder}`;
      return name === 'GITHUB_ENV' ? '$GITHUB_ENV' : state.variables[name];
    };
    const assigned = [...node.prefix, ...node.args].flatMap((part) =>
      part.type === 'Assignment' && part.value.type === 'Word'
        ? [[part.name, expand(part.value, lookUp)]]
        : [],
    );
    const variables: Variables = { ...state.variables, ...Object.fromEntries(assigned) };
    const words = [node.name, ...node.args].flatMap((word) => {
      if (word?.type !== 'Word') return [];
      if (/^"?\$\{?[@*]/.test(word.text)) return args;
      const text = expand(word, lookUp);
      return /^\$\{?\w+\}?$/.test(word.text) ? text.split(/\s+/).filter(Boolean) : [text];
    });
    const [program, folder = UNKNOWN] = words;
    if (program === undefined || program === 'export') state = { ...state, variables };
    else if (program === 'cd' || program === 'pushd')
      state = { ...state, folder: pathFrom(state.folder, folder) };
    else if (program === 'popd') state = { ...state, folder: start.folder };
    else commands.push({ ...state, words, variables, isConditional, ...redirections(node, lookUp) });
  }

  visit(parse(script), start.isConditional);
  return commands;
}

/** Resolves a path that a command names in `folder`. The result starts at the workspace's root. */
export function pathFrom(folder: string, path: string): string {
  return path.startsWith(CHECKOUT) ? joinPath(`.${path.slice(1)}`) : joinPath(folder, path);
}

/** Fills in `$NAME` and `${NAME:-default}`, as in a Compose file or an env file. */
export function interpolate(text: string, variables: Variables): string {
  const [statement] = parse(`: <<${UNKNOWN}\n${text}\n${UNKNOWN}\n`).commands;
  if (statement?.command.type !== 'Command') return text;
  return redirections(statement.command, (name) => variables[name]).input?.slice(0, -1) ?? text;
}

type LookUp = (name: string) => string | undefined;

function redirections({ redirects }: Command, lookUp: LookUp): Pick<ShellCommand, 'input' | 'output'> {
  const found: Pick<ShellCommand, 'input' | 'output'> = {};
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body;
      found.input = parts ? expandParts(parts, lookUp) : text;
    } else if (redirect.operator === '<') found.input = UNKNOWN;
    else if (/^>>?$/.test(redirect.operator) && !redirect.descriptor && redirect.target)
      found.output = { path: expand(redirect.target, lookUp), appends: redirect.operator === '>>' };
  }
  return found;
}

function expand({ parts, value }: Word, lookUp: LookUp): string {
  return parts ? expandParts(parts, lookUp) : value;
}

function expandParts(parts: readonly WordPart[], lookUp: LookUp): string {
  const texts = parts.map((part) => {
    if (part.type === 'DoubleQuoted') return expandParts(part.parts, lookUp);
    if (part.type === 'SimpleExpansion') return lookUp(part.text.slice(1)) ?? UNKNOWN;
    if (part.type === 'CommandExpansion')
      return (/^(\$\(|`)pwd\W$/.test(part.text) && lookUp('PWD')) || UNKNOWN;
    if (part.type !== 'ParameterExpansion') return 'value' in part ? part.value : UNKNOWN;
    const { operation, parameter } = part;
    if (operation && operation.type !== 'Default') return UNKNOWN;
    const fallback =
      operation && /[-=]/.test(operation.operator) ? expand(operation.operand, lookUp) : UNKNOWN;
    return lookUp(parameter) ?? fallback;
  });
  return texts.join('');
}
