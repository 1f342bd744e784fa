import { z } from 'zod';
import { groupBy } from '../../base/collections.js';
import type { Removed, Task } from '../../dataset/schema/task.js';
import type {
  Codebase,
  CodeToken,
  Definition,
  Expression,
  Internals,
} from '../../extractors/seam/codebase.js';
import type { Tree } from '../../tree/tree.js';
import { PublicText, wordsOf } from './public-text.js';

export interface Reference {
  /** Of the solved tree. */
  codebase: Codebase;
  removed: readonly Pick<Removed, 'file' | 'name' | 'interface'>[];
  workspace: Tree;
  /** The private names that hidden tests use, and that a statement must therefore give. */
  privateNames: readonly string[];
}

export interface SecretName {
  kind: 'local' | 'private';
  /** The definition that has it. */
  owner: string;
}

export interface SecretExpression extends Expression {
  owner: string;
  tokens: CodeToken[];
  /** Those of its variables that a caller cannot see. */
  locals: string[];
  /** A short condition on the interface, which is refused only as a part of a long one. */
  isQuotable: boolean;
}

/** What the removed code holds that no caller can see. */
export interface Secrets extends Pick<Reference, 'codebase' | 'privateNames'> {
  names: ReadonlyMap<string, SecretName>;
  /** By the text of their first token, the longest first. */
  expressions: ReadonlyMap<string, SecretExpression[]>;
  comments: { owner: string; text: string }[];
  /** What is no secret, although the removed code has it too. */
  known: PublicText;
}

/** A removed definition. */
interface Part extends Internals {
  definition: Definition;
  isInterface: boolean;
}

/** A condition on the interface may be quoted if it has fewer tokens. */
export const MIN_LOGIC_TOKENS = 7;

const evidenceSchema = z.object({ private_names: z.array(z.string()) }).catch({ private_names: [] });

/** The secrets of a stored task. `codebase` is of its solved tree. */
export function storedSecrets(
  task: Pick<Task, 'gates'> & Pick<Reference, 'removed'>,
  codebase: Codebase,
  workspace: Tree,
): Secrets {
  const privateNames = evidenceSchema.parse(task.gates.black_box).private_names;
  return findSecrets({ codebase, removed: task.removed, workspace, privateNames });
}

export function findSecrets({ codebase, removed, workspace, privateNames }: Reference): Secrets {
  const parts = removed.flatMap(({ file, name, interface: isInterface }): Part[] => {
    const definition = codebase.definitions.get(`${file}::${name}`);
    return definition ? [{ definition, isInterface, ...codebase.internals(definition.id) }] : [];
  });
  // A declaration may hand a private helper to a decorator, which does not make its name the solver's concern.
  const interfaceNames = parts.flatMap(({ definition, isInterface, parameters }) =>
    isInterface ? [ownName(definition), ...parameters] : [],
  );
  const helpers = parts.flatMap(({ definition }) =>
    definition.visibility === 'private' &&
    !definition.implicit &&
    !interfaceNames.includes(ownName(definition))
      ? ownName(definition)
      : [],
  );
  const declarations = parts
    .flatMap((part) => declarationsOf(codebase, part))
    .map((text) => text.replace(/[\p{L}\d_]+/gu, (word) => (helpers.includes(word) ? '...' : word)));
  const offered = new Set([
    ...declarations.flatMap(wordsOf),
    ...parts.flatMap(({ attributes, privateAttributes }) =>
      attributes.filter((name) => !privateAttributes.includes(name)),
    ),
    ...privateNames,
  ]);
  const told = [...declarations, ...parts.flatMap((part) => wordingOf(codebase, part))];
  const visible = new Set([...offered, ...told.flatMap(wordsOf), ...namesAround(codebase, parts)]);
  const expressions = parts.flatMap((part) => secretExpressions(codebase, part, offered));
  expressions.sort((a, b) => b.tokens.length - a.tokens.length);
  return {
    codebase,
    privateNames,
    names: new Map(secretNames(parts).filter(([name]) => !visible.has(name))),
    expressions: groupBy(expressions, ({ tokens }) => tokens[0]?.text ?? ''),
    comments: parts.flatMap(({ definition, tokens }) =>
      commentsIn(tokens).map((text) => ({ owner: definition.name, text })),
    ),
    known: new PublicText(codebase, workspace, told),
  };
}

/** Without comments, and without the comma that a formatter puts before a closing bracket. */
export function significant(tokens: readonly CodeToken[]): CodeToken[] {
  const code = tokens.filter(({ kind }) => kind !== 'comment');
  const isSymbol = (index: number, among: string): boolean =>
    code[index]?.kind === 'symbol' && among.includes(code[index].text);
  return code.filter((_, index) => !(isSymbol(index, ',') && isSymbol(index + 1, ')]}')));
}

/** How a definition is declared and reached. */
function declarationsOf(codebase: Codebase, { definition, isInterface }: Part): string[] {
  const { signatures, importPaths, ...outline } = codebase.outline(definition.id);
  const options = outline.options.map(({ code }) => code);
  if (!isInterface) return [definition.file, ...options];
  const registrations = codebase.registrations(definition.id).flatMap(({ code }) => code ?? []);
  return [definition.name, definition.file, ...signatures, ...importPaths, ...options, ...registrations];
}

/** Its documentation and its texts. */
function wordingOf(codebase: Codebase, { definition: { id, file }, tokens }: Part): string[] {
  return [
    ...codebase.outline(id).documentation,
    ...codebase.outlineFile(file).documentation,
    ...tokens.filter(({ kind }) => kind === 'text'),
  ].map(({ text }) => text);
}

/** The names of the code that stays, and the parameters of what the feature uses of it. */
function namesAround(codebase: Codebase, parts: readonly Part[]): string[] {
  const removed = new Set(parts.map(({ definition }) => definition.id));
  const used = new Set(codebase.edges.flatMap(({ from, to }) => (removed.has(from) ? to : [])));
  return [...codebase.definitions.values()]
    .filter(({ id, role }) => role === 'source' && !removed.has(id))
    .flatMap((each) => [ownName(each), ...(used.has(each.id) ? codebase.outline(each.id).signatures : [])])
    .flatMap(wordsOf);
}

function secretNames(parts: readonly Part[]): [string, SecretName][] {
  const inInterface = new Set(
    parts.flatMap(({ definition, isInterface }) => (isInterface ? definition.id : [])),
  );
  const isHelper = ({ id, kind, implicit, visibility, parent }: Definition): boolean =>
    !inInterface.has(id) &&
    !implicit &&
    kind !== 'statement' &&
    kind !== 'script' &&
    visibility !== 'exported' &&
    (visibility === 'private' || !inInterface.has(parent ?? ''));
  // A variable is often called after the attribute or the argument that it holds.
  const borrowed = new Set(
    parts
      .flatMap(({ tokens }) => tokens.filter(({ kind }) => kind === 'member' || kind === 'label'))
      .map(({ text }) => text),
  );
  const named = (kind: SecretName['kind'], namesOf: (part: Part) => string[]): [string, SecretName][] =>
    parts.flatMap((part) =>
      namesOf(part).map((name): [string, SecretName] => [name, { kind, owner: part.definition.name }]),
    );
  return [
    ...named('local', (part) => localsOf(part).filter((name) => !borrowed.has(name))),
    ...named('private', ({ privateAttributes }) => privateAttributes),
    ...named('private', ({ definition }) => (isHelper(definition) ? [ownName(definition)] : [])),
  ];
}

function secretExpressions(codebase: Codebase, part: Part, offered: ReadonlySet<string>): SecretExpression[] {
  const hidden = new Set(localsOf(part).filter((name) => !offered.has(name)));
  return part.expressions.flatMap(({ kind, code }) => {
    const tokens = significant(codebase.tokenize(code));
    const locals = tokens.flatMap((token) =>
      token.kind === 'variable' && hidden.has(token.text) ? token.text : [],
    );
    const isPlain = kind === 'data' || (kind !== 'computation' && tokens.length < MIN_LOGIC_TOKENS);
    const isQuotable = isPlain && locals.length === 0;
    if (tokens.length < 2 || (isQuotable && kind !== 'condition')) return [];
    return { kind, code, tokens, locals, isQuotable, owner: part.definition.name };
  });
}

function localsOf({ locals, parameters, isInterface }: Part): string[] {
  return isInterface ? locals : [...locals, ...parameters];
}

/** Each line of a comment, and each run of such lines as one text. */
function commentsIn(tokens: readonly CodeToken[]): string[] {
  const runs: string[][] = [[]];
  for (const { kind, text } of tokens) {
    if (kind === 'comment') runs.at(-1)?.push(text);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs.flatMap((lines) => (lines.length > 1 ? [lines.join(' '), ...lines] : lines));
}

function ownName({ name }: Definition): string {
  return name.slice(name.lastIndexOf('.') + 1);
}
