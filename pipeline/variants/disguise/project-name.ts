import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { EnvironmentRecord } from '../../../dataset/schema/environment.js';
import { isNotice } from '../../../tree/notices.js';
import type { Tree, TreeFile } from '../../../tree/tree.js';
import { inCaseOf, projectNames } from '../words/thesaurus.js';
import { withoutAddresses, withoutLinks } from './links.js';

/** Such a name tells nothing of which project it is. */
const COMMON =
  /^(apis?|apps?|application|backend|cli|client|common|conf|config|core|db|docs?|examples?|frontend|js|lib|main|manage|models?|project|py|python|scripts?|server|services?|settings|setup|src|tests?|tools?|utils?|web|wsgi|asgi|.{0,2})$/i;
const PAGE = /\.(md|rst|adoc)$/i;
const PACKAGING = /\.(toml|cfg|cff)$|^(METADATA|README[^/]*)$/;
const LIST_OF_LINKS = /^\[[\w.]+\.urls\]\r?\n(.*http.*\r?\n)*(\r?\n)?|^Project-URL: .*\n/gm;
const NAME_HEADING = String.raw`(?:why (?:is it called|the name)|about the name|where does the name)\b.*\r?\n`;
/** A section that explains the project's name, in Markdown or reStructuredText, up to the next heading. */
const ON_THE_NAME = new RegExp(
  String.raw`^(?:#+ ${NAME_HEADING}|${NAME_HEADING}[-=~^]{3,}\r?\n)(?:(?!#+ |\.\. _|.+\r?\n[-=~^]{3,}\r?$).*\r?\n)*`,
  'gim',
);
const ARTWORK =
  /(^|\/)(docs?|\.github|art(work)?|im(a?ge?)s|assets|screenshots?)\/.*\.(png|jpe?g|gif|svg|ico|webp)$|logo[^/]*\.(png|jpe?g|svg)$/i;
const COPYRIGHT = /copyright\b.*(\d{4}|\(c\)|©)|SPDX-|:(copyright|license):|(licen[cs]ed|released) under/i;
const COMMENT = /^\s*(#|\/\/|\/?\*)/;

export interface KnownAs {
  /** `owner/name`. */
  repository: string;
  /** The names by which its code is imported. */
  packages: readonly string[];
  source: Tree;
  environment: EnvironmentRecord;
  roleOf(file: string): string;
}

/** Gives a project another name, wherever that is spelt out: in paths, code, documents and settings. */
export class ProjectDisguise {
  /** The main package's comes first. */
  readonly names: { from: string; to: string }[] = [];
  readonly #pattern: RegExp;
  /** Installed packages that are named after the project. */
  readonly #others: string[];
  readonly #files = oncePer((_: TreeFile) => new Map<string, TreeFile>());

  constructor(
    private readonly known: KnownAs,
    seed: number,
  ) {
    const { source, environment, repository, packages } = known;
    const installed = environment.lock.match(/^[\w.-]+/gm)?.map(plain) ?? [];
    const text = [
      environment.lock,
      ...[...source].map(([path, { bytes }]) => `${path} ${bytes.includes(0) ? '' : bytes}`),
    ].map((each) => each.toLowerCase());
    const isFree = (name: string): boolean =>
      !this.names.some(({ to }) => to === name) && !text.some((each) => each.includes(name));
    const add = (from: string, to = projectNames(from, seed).find(isFree)): void => {
      if (to && !COMMON.test(from) && !this.names.some((name) => plain(from).includes(plain(name.from))))
        this.names.push({ from, to });
    };
    const titles = [environment.settings.project.name, posix.basename(repository)];
    // Any other package, such as an application's `bookmarks`, is named after what it does.
    const own = packages.filter((name) =>
      titles.some((title) => plain(title).includes(plain(name).replace(/(\d+|s)$/, ''))),
    );
    for (const name of own) add(name);
    for (const name of [...own.map((each) => each.replace(/\d+$/, '')), ...titles.map(withoutCommon)])
      if (!installed.includes(plain(name))) add(name, this.names[0]?.to);

    const spellings = this.names.map(({ from }) => from).sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(
      spellings.map((name) => name.replace(/[\W_]/g, '[-_. ]')).join('|') || '(?!)',
      'gi',
    );
    this.#others = installed.filter((name) =>
      spellings.some((own) => name.includes(plain(own)) && name !== plain(own)),
    );
  }

  readonly text = (text: string): string =>
    text.replace(this.#pattern, (found, index: number) => {
      const [before, after] = [
        text.slice(Math.max(0, index - 40), index),
        text.slice(index + found.length, index + found.length + 40),
      ];
      // A letter that ends an escape, such as a colour's, is no part of a word.
      const isInWord =
        (/^\p{Ll}/u.test(found) && /(?<!\\|\[[\d;<=>?]+)\p{L}$/u.test(before)) ||
        (found === found.toUpperCase()
          ? /\p{Lu}$/u.test(before) || /^\p{Lu}(?!\p{Ll})/u.test(after)
          : /^\p{Ll}/u.test(after));
      const whole = plain(`${/[\w-]*$/.exec(before)}${found}${/^[\w-]*/.exec(after)}`);
      const name = this.names.find(({ from }) => plain(from) === plain(found));
      // With spaces it is the project's title, or else only some words.
      const isPhrase = / \P{Lu}|^\P{Lu}.* /u.test(found);
      return name && !isInWord && !isPhrase && !this.#others.includes(whole)
        ? inCaseOf(found, name.to)
        : found;
    });

  tree(tree: Tree): Tree {
    const kept = [...tree].filter(([path]) => !(ARTWORK.test(path) && this.known.roleOf(path) === 'other'));
    return new Map(kept.map(([path, file]) => [this.text(path), this.#file(path, file)]));
  }

  environment(): EnvironmentRecord {
    const { settings, lock, generated } = this.known.environment;
    const rename = (value: unknown, key = ''): unknown => {
      if (typeof value === 'string') return this.#content(key, value);
      if (Array.isArray(value)) return value.map((each) => rename(each));
      if (typeof value !== 'object' || value === null) return value;
      return Object.fromEntries(
        Object.entries(value).map(([name, each]) => [this.text(name), rename(each, name)]),
      );
    };
    // The names of the settings are ours, and so are those of the variables that this machine hands on.
    const renamed = Object.fromEntries(
      Object.entries(settings).map(([key, value]) => [key, rename(value)]),
    ) as typeof settings;
    const { pass_env } = settings.overrides;
    const overrides = { ...renamed.overrides, ...(pass_env && { pass_env }) };
    return { settings: { ...renamed, overrides }, lock, generated: this.tree(generated) };
  }

  #file(path: string, file: TreeFile): TreeFile {
    if (file.bytes.includes(0) || isNotice(posix.basename(path)) || isNotice(path)) return file;
    const done = this.#files(file);
    const encoding = isUtf8(file.bytes) ? 'utf8' : 'latin1';
    const renamed = done.get(path) ?? {
      ...file,
      bytes: Buffer.from(this.#content(path, file.bytes.toString(encoding)), encoding),
    };
    done.set(path, renamed);
    return renamed;
  }

  #content(path: string, text: string): string {
    const isProse = this.known.roleOf(path) !== 'test' && PAGE.test(path);
    const [owner = ''] = this.known.repository.split('/');
    const isOwn = (url: string): boolean =>
      this.text(url) !== url || url.toLowerCase().includes(`/${owner.toLowerCase()}/`);
    const runs = splitAtNotices(
      isProse
        ? withoutLinks(text.replace(ON_THE_NAME, ''))
        : PACKAGING.test(path)
          ? text.replace(LIST_OF_LINKS, '')
          : text,
    );
    const dropsLines = isProse || PACKAGING.test(path);
    return runs
      .map((run) => (run.isNotice ? run.text : this.text(withoutAddresses(run.text, isOwn, dropsLines))))
      .join('');
  }
}

/** A notice is a line that claims a copyright, with the comment around it. */
function splitAtNotices(text: string): { text: string; isNotice: boolean }[] {
  if (!COPYRIGHT.test(text)) return [{ text, isNotice: false }];
  const lines = text.split(/(?<=\n)/);
  const marks = lines.map((line) => COPYRIGHT.test(line));
  for (const [index, line] of lines.entries())
    if (COPYRIGHT.test(line) && COMMENT.test(line))
      for (const step of [-1, 1])
        for (let next = index + step; COMMENT.test(lines[next] ?? ''); next += step) marks[next] = true;
  const runs: { text: string; isNotice: boolean }[] = [];
  for (const [index, line] of lines.entries()) {
    const last = runs.at(-1);
    if (last && last.isNotice === marks[index]) last.text += line;
    else runs.push({ text: line, isNotice: marks[index] ?? false });
  }
  return runs;
}

/** `python-wled` and `microblog-api` are known by one word. */
function withoutCommon(name: string): string {
  const words = unique(name.split(/[-_.]/)).filter((word) => !COMMON.test(word));
  return words.length > 1 ? name : (words[0] ?? '');
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[_. ]/g, '-');
}
