import { asPattern } from '../../../../base/as-pattern.js';
import { groupBy, lookUp, unique } from '../../../../base/collections.js';
import { oncePer } from '../../../../base/once-per.js';
import type { Definition, DefinitionId } from '../../../seam/codebase.js';
import type { FileReplacement, TwistRequest } from '../../../seam/rewriter.js';
import { SourceText } from '../../../shared/edit/source-text.js';
import { ParsedFile, type Site } from '../../syntax/parsed-file.js';

const PARAGRAPH = /(?:.*\S.*\r?\n?)+/g;
const CATALOGUE = /\.pot?$/;
const MESSAGE_ID = /^msgid\w* ".*(\r?\n".*)*/gm;

/** A docstring of the feature, or a paragraph of a guide. */
export interface Prose {
  file: string;
  start: number;
  text: string;
}

/** A feature and its hidden tests, parsed, for the search for twists. */
export class Feature {
  readonly #parse = oncePer((path: string) => new ParsedFile(path, lookUp(this.request.tree, path)));
  readonly #owners = new Map<Site, Definition>();
  readonly #code: ReadonlyMap<string, Site[]>;
  readonly #tests: ReadonlyMap<string, Site[]>;
  /** The source that stays. A value that it has too is not the feature's to change. */
  readonly rest: string;
  /** What stands between the quotes of its strings. */
  readonly texts: Site[];
  readonly testTexts: Site[];
  readonly docstrings: Prose[];
  readonly guides: Prose[];
  /** Where else its texts are quoted: in changelogs and upgrade notes, and as the ids of gettext's catalogues. */
  readonly records: Prose[];
  /** Its docstrings, and the paragraphs of the guides that name it. */
  readonly documentation: Prose[];

  constructor(readonly request: TwistRequest) {
    const { tree, feature, hidden, guides, roleOf } = request;
    this.#code = groupBy(this.#sitesOf(feature), ({ type }) => type);
    this.#tests = groupBy(this.#sitesOf(hidden), ({ type }) => type);
    this.rest = [...tree]
      .filter(([path, { bytes }]) => roleOf(path) === 'source' && !bytes.includes(0) && !CATALOGUE.test(path))
      .flatMap(([path, { bytes }]) => {
        const own = feature.filter(({ file }) => file === path);
        return bytes
          .toString()
          .split('\n')
          .filter((_, row) => !own.some((each) => hasLine(each, row + 1)));
      })
      .join('\n');
    const passagesOf = (files: readonly string[], pattern: RegExp): Prose[] =>
      files.flatMap((file) =>
        [...new SourceText(lookUp(tree, file).bytes).text.matchAll(pattern)].map(
          ({ 0: text, index: start }) => ({ file, start, text }),
        ),
      );
    const named = (pattern: RegExp): string[] =>
      [...tree.keys()].filter(
        (path) => pattern.test(path) && !guides.includes(path) && roleOf(path) !== 'test',
      );
    this.guides = passagesOf(guides, PARAGRAPH);
    this.records = [
      ...passagesOf(named(/\.(md|rst)$/), PARAGRAPH),
      ...passagesOf(named(CATALOGUE), MESSAGE_ID),
    ];
    const strings = this.code('string_content');
    this.texts = strings.filter(({ isDocstring }) => !isDocstring);
    this.testTexts = this.tests('string_content').filter(({ isDocstring }) => !isDocstring);
    this.docstrings = strings.filter(({ isDocstring }) => isDocstring).map(proseOf);
    const names = feature
      .filter(({ id, parent }) => request.named.has(id) && !parent)
      .map(({ name }) => name);
    const naming = this.guides.filter(({ text }) => names.some((name) => hasWord(text, name)));
    this.documentation = [...this.docstrings, ...naming];
  }

  code(type: string): Site[] {
    return this.#code.get(type) ?? [];
  }

  tests(type: string): Site[] {
    return this.#tests.get(type) ?? [];
  }

  /** The innermost definition around a site of the feature or of its tests. */
  ownerOf(site: Site): Definition {
    return lookUp(this.#owners, site);
  }

  /** The test functions that ran the statement around a site. */
  testsAt(site: Site): ReadonlySet<DefinitionId> {
    const statement = [site, ...site.ancestors].find(({ type }) => type.endsWith('_statement')) ?? site;
    return this.request.testsAt(site.file.path, statement.line);
  }

  /** The code of the definitions that stay, and use this one or its class. */
  callersOf({ id, parent }: Definition): string[] {
    const { callers, tree } = this.request;
    return [id, parent ?? '']
      .flatMap((each) => callers.get(each) ?? [])
      .map(({ file, lines }) => {
        const source = new SourceText(lookUp(tree, file).bytes);
        return lines.map(([first, last]) => source.slice(source.rows(first - 1, last - 1))).join('');
      });
  }

  #sitesOf(definitions: readonly Definition[]): Site[] {
    const files = unique(definitions.map(({ file }) => file)).filter((file) => file.endsWith('.py'));
    return files.flatMap((path) => {
      const byLine: Definition[] = [];
      const size = ({ lines }: Definition): number =>
        lines.reduce((all, [first, last]) => all + last - first, 0);
      for (const each of definitions.filter(({ file }) => file === path).sort((a, b) => size(b) - size(a)))
        for (const [first, last] of each.lines)
          for (let line = first; line <= last; line++) byLine[line] = each;
      return this.#parse(path).sites.filter((site) => {
        const owner = byLine[site.line];
        if (owner) this.#owners.set(site, owner);
        return owner;
      });
    });
  }
}

export function proseOf({ file, node, text }: Site): Prose {
  return { file: file.path, start: node.start, text };
}

/** `pattern` must be global. */
export function replaceIn(passages: readonly Prose[], pattern: RegExp, text: string): FileReplacement[] {
  return passages.flatMap((prose) =>
    [...prose.text.matchAll(pattern)].map(({ 0: found, index }) => ({
      ...{ file: prose.file, text },
      ...{ start: prose.start + index, end: prose.start + index + found.length },
    })),
  );
}

export function hasWord(text: string, word: string): boolean {
  return new RegExp(`(?<!\\w)${asPattern(word)}(?!\\w)`).test(text);
}

/** Its function talks to another program, whose words are not the project's to choose. */
export function isOutgoing(site: Site): boolean {
  const code = site.within('function_definition')?.text ?? '';
  return /\b(urlencode|urlopen|subprocess|environ|getenv|(requests|httpx|session)\.(get|post|put|request))\b/.test(
    code,
  );
}

/** The last part of the name that a call calls. */
export function calleeOf(call: Site | undefined): string {
  const callee = call?.type === 'call' ? call.field('function') : undefined;
  return (callee?.field('attribute') ?? callee)?.text ?? '';
}

export function argumentsOf(call: Site): Site[] {
  return call.field('arguments')?.parts ?? [];
}

function hasLine({ lines }: Definition, line: number): boolean {
  return lines.some(([first, last]) => first <= line && line <= last);
}
