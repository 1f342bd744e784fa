import { posix } from 'node:path';
import { groupBy, sum } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { isNotice } from '../../../tree/notices.js';
import type { Edits, Tree, TreeFile } from '../../../tree/tree.js';
import type { NewName } from '../../seam/rewriter.js';
import { SourceText, type Splice } from '../../shared/edit/source-text.js';
import { isImport, readImports } from '../syntax/imports.js';
import { ParsedFile, type Site } from '../syntax/parsed-file.js';
import { field } from '../syntax/tree.js';

const WORD = /[\p{L}_][\p{L}\d_]*/gu;
/** The first name of a dotted path that is about to end. */
const QUALIFIER = /(\w+)(?:\.\w+)*\.$/;
const TEST_NAME = /^(test_|Test\p{Lu})|Test(s|Case)?$/u;

export function namesIn(tree: Tree): Set<string> {
  const names = new Set<string>();
  for (const [path, { bytes }] of tree) {
    for (const part of path.split(/[/.]/)) names.add(part);
    if (!path.endsWith('.py')) continue;
    // Words with a space on both sides are prose, unless a keyword stands before them.
    const code =
      /(?<=[.(@=[]|\b(?:def|class|import|as|for) )[\p{L}_][\p{L}\d_]*|[\p{L}_][\p{L}\d_]*(?=[([]|\.\w| ?=|: )/gu;
    for (const [name] of bytes.toString().matchAll(code)) names.add(name);
  }
  return names;
}

export function rename(tree: Tree, names: readonly NewName[]): Edits {
  const modules = new Set(
    [...tree.keys()].filter((path) => path.endsWith('.py')).flatMap((path) => path.slice(0, -3).split('/')),
  );
  const edits = new Map<string, TreeFile>();
  for (const [path, file] of tree) {
    const isNamed = ({ from }: NewName): boolean =>
      file.bytes.includes(from) || file.bytes.includes(snake(from));
    if (
      file.mode === 'symlink' ||
      file.bytes.includes(0) ||
      !names.some(isNamed) ||
      isNotice(posix.basename(path))
    )
      continue;
    const source = new SourceText(file.bytes);
    const splices = /\.pyi?$/.test(path)
      ? inCode(new ParsedFile(path, file), names, modules)
      : inText(source.text, names, modules, /\.(md|rst|txt)$/.test(path));
    if (path.endsWith('.rst')) splices.push(...underlinesFor(source, splices));
    if (splices.length > 0) edits.set(path, { ...file, bytes: source.edited(splices) });
  }
  return edits;
}

/** In reStructuredText, a heading that grows needs a longer line under it. */
function underlinesFor(source: SourceText, splices: readonly Splice[]): Splice[] {
  return [...groupBy(splices, ({ start }) => source.rowAt(start))].flatMap(([row, inRow]) => {
    const underline = source.line(row + 1);
    if (!/^([-=~^"*+#])\1+$/.test(underline) || underline.length !== source.line(row).length) return [];
    const growth = sum(inRow.map(({ start, end, text = '' }) => text.length - (end - start)));
    const text = underline.charAt(0).repeat(underline.length + growth);
    const rows = source.line(row - 1) === underline ? [row - 1, row + 1] : [row + 1];
    return rows.map((each) => ({ start: source.startOfRow(each), end: source.endOfRow(each), text }));
  });
}

export function renameTest(test: string, names: readonly NewName[]): string {
  const [file, ...parts] = test.split('::');
  // A doctest is named after its definition.
  const renamed = (part: string): string =>
    part.includes('.')
      ? part.replace(WORD, (word) => names.find(({ from }) => from === word)?.to ?? word)
      : inTestName(part, names);
  return [file, ...parts.map(renamed)].join('::');
}

export function renameInText(text: string, names: readonly NewName[]): string {
  return new SourceText(Buffer.from(text)).edited(inText(text, names, new Set(), false)).toString();
}

function inCode(file: ParsedFile, names: readonly NewName[], projectModules: ReadonlySet<string>): Splice[] {
  const { text } = file.source;
  const imports = file.sites
    .filter(({ node }) => isImport(node))
    .flatMap(({ node }) => readImports(node, text));
  const isOurs = ({ level, module }: (typeof imports)[number]): boolean =>
    level > 0 || projectModules.has(module[0] ?? '');
  const modules = new Set([
    ...projectModules,
    ...imports.filter((each) => each.hasAlias && isOurs(each)).map(({ local }) => local),
  ]);
  for (const { local } of imports.filter((each) => !isOurs(each))) modules.delete(local);
  const identifiers = file.ofType('identifier');
  const isBound = oncePer(
    (name: string) =>
      imports.some((each) => isOurs(each) && (each.local === name || each.local === '*')) ||
      identifiers.some((site) => site.text === name && !site.scope && isBinding(site)),
  );

  function means(site: Site, { from, isMember }: NewName): boolean {
    const { node, parent } = site;
    const statement = site.within('import_from_statement');
    if (statement) {
      const isMemberOfImport =
        (parent?.node.field === 'name' && parent.type === 'dotted_name') ||
        (node.field === 'alias' && parent?.field('name')?.text === from);
      return !isMember && isMemberOfImport && readImports(statement.node, text).some(isOurs);
    }
    if (site.within('import_statement')) return false;
    if (node.field === 'attribute') {
      const owner = file.textOf(field(parent?.node, 'object')).split('.').at(-1) ?? '';
      const isForeign = imports.some((each) => each.local === owner && !isOurs(each));
      return isMember ? !isForeign : modules.has(owner) || (isCompound(from) && !isForeign);
    }
    if (isCompound(from)) return !imports.some((each) => each.local === from && !isOurs(each));
    if (parent?.node.type === 'keyword_argument' && node.field === 'name') return false;
    const isInClassBody = site.scope?.node.type === 'class_definition';
    if (isMember) return isInClassBody;
    return isBound(from) && !(isInClassBody && isBinding(site)) && !isLocal(site);
  }

  const inNames = identifiers.flatMap((site): Splice[] => {
    const name = names.find(({ from }) => from === site.text);
    const renamed = name ? (means(site, name) ? name.to : site.text) : inTestName(site.text, names);
    return renamed === site.text ? [] : [{ ...site.range, text: renamed }];
  });
  const isCode = new Set(identifiers.map(({ node }) => node.start));
  const literals = file.ofType('string_content').filter(({ isDocstring }) => !isDocstring);
  const exact = literals.flatMap((site): Splice[] => {
    const name = names.find(({ from }) => from === site.text && !isCompound(from));
    const statement = site.within('expression_statement')?.text ?? '';
    const isName =
      /^__all__|\b((get|set|has)attr|patch\.object|__name__)\b/.test(statement) || /^\p{Lu}/u.test(site.text);
    return name && isName ? [{ ...site.range, text: name.to }] : [];
  });
  const isLiteral = ({ start }: Splice): boolean =>
    literals.some(({ node }) => node.start <= start && start < node.end);
  const inLiterals = inText(text, names, modules, false).filter(isLiteral);
  const foreign = new Set(
    imports.filter((each) => !isOurs(each)).flatMap(({ local, module }) => [local, module[0]]),
  );
  const isOfOtherPackage = ({ start }: Splice): boolean =>
    foreign.has(QUALIFIER.exec(text.slice(Math.max(0, start - 80), start))?.[1] ?? '');
  const inProse = inText(text, names, modules, true).filter(
    (splice) => !isCode.has(splice.start) && !isLiteral(splice) && !isOfOtherPackage(splice),
  );
  return [
    ...new Map(
      [...inNames, ...exact, ...inLiterals, ...inProse].map((splice) => [splice.start, splice]),
    ).values(),
  ];
}

function isBinding({ node, parent }: Site): boolean {
  const type = parent?.node.type ?? '';
  return (
    (type.endsWith('_definition') && node.field === 'name') ||
    (type === 'assignment' && node.field === 'left')
  );
}

/** A parameter of a function around it has the same name. */
function isLocal(site: Site): boolean {
  const holder = site.within('function_definition');
  const parameters = site.file.textOf(field(holder?.node, 'parameters'));
  return new RegExp(`[(,]\\s*\\**${site.text}\\s*[,:=)]`).test(parameters);
}

/** A name that may be an everyday word is replaced only where it is written as code. */
function inText(
  text: string,
  names: readonly NewName[],
  modules: ReadonlySet<string>,
  isProse: boolean,
): Splice[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index: start }) => {
    const isPlural = (from: string): boolean =>
      isProse && /^\p{Lu}/u.test(from) && isCompound(from) && word === `${from}s`;
    const name = names.find(({ from }) => from === word) ?? names.find(({ from }) => isPlural(from));
    if (!name) return [];
    const end = start + name.from.length;
    const before = text.slice(text.lastIndexOf('\n', start) + 1, start).slice(-200);
    const after = text.slice(end, end + 2);
    const owner = /([\p{L}\d_]*)[)\]]?\.$/u.exec(before)?.[1];
    const isQuoted =
      (/`[~.]?$/.test(before) && /^[`(.]/.test(after)) ||
      (/^\p{Lu}/u.test(word) && /[ "]'$/.test(before) && after.startsWith("'") && !isProse);
    const isMeant = name.isMember
      ? (isProse && (isQuoted || /:(members|method):.*$/.test(before))) ||
        (Boolean(owner) && (isProse || after.startsWith('(')))
      : owner
        ? modules.has(owner)
        : isQuoted ||
          (after.startsWith('(') && (isProse ? !/\| ?$/.test(before) : /^\p{Lu}/u.test(word))) ||
          /\bimport [\w, ]*$|^[\s*-]*\.\. [\w:]+:: +$/.test(before) ||
          (/^\p{Lu}/u.test(word) &&
            (/^[.[]\w/.test(after) || (isProse ? /([\p{Ll},]|\bA) $|[(=]$/u : /<$/).test(before)));
    return isCompound(word) || isMeant ? { start, end, text: name.to } : [];
  });
}

function inTestName(identifier: string, names: readonly NewName[]): string {
  if (!TEST_NAME.test(identifier)) return identifier;
  const byLength = names.toSorted((a, b) => b.from.length - a.from.length);
  for (const { from, to } of byLength) {
    const renamed = identifier.startsWith('test_')
      ? identifier.replace(
          new RegExp(`(?<=${isCompound(from) ? '_' : '^test_'})(${from}|${snake(from)})(?=_|$)`),
          (found) => (found === from ? to : snake(to)),
        )
      : identifier.replace(new RegExp(`^(Test)?${from}(?=\\p{Lu}|$)`, 'u'), `$1${to}`);
    if (renamed !== identifier) return renamed;
  }
  return identifier;
}

function isCompound(name: string): boolean {
  return /._|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u.test(name);
}

function snake(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, '_').toLowerCase();
}
