import { codeBlock, codeSpan } from '../../../base/markdown.js';
import type { Passage } from '../../seam/study.js';
import { type DocstringBlock, dedent, splitBlocks } from './docstring-blocks.js';
import { readOpenApi } from './openapi.js';

const FIELD = /^:(\w+)((?: [^:]+)?):(?:\s+|$)(.*)$/s;
const DIRECTIVE = /^\.\. ([\w-]+):: ?(.*)$/;
const LINK_TARGET = /^\[([^\]]+)\]: +(https?:\S+)$/gm;
/** MkDocs writes a result or an error as `(Type): words`. */
const TYPED = /^\((\S+)\): +(.+)/;
/** One that stands after the colon of a parameter, or before the words on a result. */
const STRAY_TYPE =
  /^(\([\w.[\]|, ]+\)|(int|str(ing)?|bool|float|bytes|[Ll]ist|[Dd]ict|[Tt]uple)(\[[\w[\]|, ]*\])?( \| \w+)*): +(?=\p{L})/u;
const ENTRY = /^(\S[^:]*?)\s*(?::\s+(.*)|:?)$/;
/** PEP 257 lists parameters so. */
const DASHED_ENTRY = /^(\*{0,2}[a-z_]\w*) --? (.+)/s;
/** A line that is not indented may still go on with the entry above it. */
const NEXT_ENTRY = /\n+(?=[*\\`\w][^\n:]*:|[*\\`\w][\w.`, *]*(?:\n|$)(?<![.,]\n?))/;

/** Fields and sections, in reStructuredText, Google and NumPy style. */
const KINDS: readonly [RegExp, Passage['kind']][] = [
  [
    /^(param|parameter|arg|argument|key|keyword|i?var|attribute|(keyword|other) (arg|argument|parameter))s?$/i,
    'parameter',
  ],
  [/^(return|yield)s?$/i, 'returns'],
  [/^(raise|except|exception)s?$/i, 'raises'],
];

/** Types, history, references and lists of contents, which a task statement leaves out. */
const DROPPED =
  /^(r?type|vartype|meta|copyright|license|author|versionadded|todo|see ?also|references|methods|functions|classes)$/i;
/** Directives that name a file or steer Sphinx, and hold no words for a reader. */
const NO_PROSE =
  /include$|^(image|figure|plot|raw|toctree|index|highlight|(current)?module|auto\w+|test(setup|cleanup))$/;
/** A note on a change that speaks of the past, and may no longer hold. */
const HISTORY =
  /\b(add(ed)?|fix(ed)?|renamed?|removed?|moved|updated|new|previous(ly)?|no longer|instead of|unchanged|before you)\b/i;
/** A sentence that only sends its reader to a label in the manual, or to a ticket. */
const POINTER = /^((Also s|S)ee .*(:(ref|doc):|\{(ref|doc)\})`|(See|Rationale:)( \w+)? #\d+\.?$)/;
/** Where the code came from. It asks for nothing, and would lead to the solution. */
const ORIGIN =
  /^(\w+ ){0,4}?(vendored|adapted|copied|taken|borrowed|ported|derived|stolen|based|inspired) (from|on|by)\b.*https?:/i;
/** One that follows a sentence. */
const TICKET = /(?<=\.) (:(issue|pr):|\{(issue|pr)\})`[^`]*`\.?/g;
/** It says nothing that the entries below it do not. */
const HEADS_PARAMETERS = /^((keyword|positional|optional) )?(arguments|parameters):$/i;
/** A route's docstring may end in its OpenAPI description, whose dashes underline no title. */
const BEFORE_OPENAPI =
  /^---\n(?=(?:tags|summary|description|operationId|parameters|requestBody|responses|get|post|put|patch|delete):)/m;

const LONG_SUMMARY = 200;
const SENTENCE_END = /(?<=[\w`)"]{2}\.)(?<!e\.g\.|i\.e\.) (?=\p{Lu})/u;

/** A docstring as Markdown, in pieces that can be stated one by one. */
export function readPassages(docstring: string): Passage[] {
  const [words = '', ...openApi] = withLinksInline(docstring).split(BEFORE_OPENAPI);
  const passages: Passage[] = [];
  for (const passage of splitBlocks(words.split('\n')).flatMap(readBlock)) {
    const previous = passages.at(-1);
    // Text that ends in a colon needs what follows it, and an example may build on the one before.
    const continues =
      /(:| e\.g\.)$/.test(previous?.text ?? '') ||
      (previous?.text.endsWith('```') && passage.kind === 'example');
    if (passage.kind === 'parameter' && HEADS_PARAMETERS.test(previous?.text ?? '')) passages.pop();
    if (previous && continues && ['text', 'example'].includes(passage.kind))
      previous.text += `\n\n${passage.text}`;
    else if (passage.text) passages.push({ ...passage });
  }
  // A command's help may end by leading in to the options that the framework adds.
  if (passages.length > 1 && passages.at(-1)?.text.match(/^[^\n]*:$/)) passages.pop();
  return [...withSummaryApart(passages), ...openApi.flatMap(readOpenApi)];
}

/** Markdown's numbered links would clash with those of the next docstring. */
function withLinksInline(docstring: string): string {
  const targets = new Map([...docstring.matchAll(LINK_TARGET)].map(([, label, url]) => [label, url]));
  return docstring
    .replace(LINK_TARGET, '')
    .replace(/(?<=\])\[([^\]]+)\]/g, (whole, label: string) =>
      targets.has(label) ? `(${targets.get(label)})` : whole,
    );
}

function readBlock(block: DocstringBlock): Passage[] {
  const { head, body } = block;
  switch (block.kind) {
    case 'code':
      return [{ kind: 'example', text: codeBlock(body.join('\n'), languageOf(body[0] ?? '')) }];
    case 'section':
      return readSection(head, body);
    case 'markup':
      return head.startsWith(':') ? readField([head, ...body].join('\n')) : readDirective(head, body);
    case 'paragraph':
      if (isDashedList(body)) return readDashedEntries(body);
      return [{ kind: 'text', text: prose(body.length === 1 ? body.map(asLeadIn) : body) }];
  }
}

function isDashedList(lines: readonly string[]): boolean {
  const [first = ''] = lines;
  const entries = lines.filter((line) => DASHED_ENTRY.test(line));
  return entries.length > 1 && (entries[0] === first || HEADS_PARAMETERS.test(first));
}

function readDashedEntries(lines: readonly string[]): Passage[] {
  return lines
    .join('\n')
    .split(/\n(?=\*{0,2}[a-z_]\w* --? )/)
    .flatMap((text) => {
      const [, name, description = ''] = DASHED_ENTRY.exec(text) ?? [];
      return name ? entry('parameter', name, description.split('\n')) : [];
    });
}

function languageOf(firstLine: string): string {
  if (firstLine.startsWith('$ ')) return 'console';
  return firstLine.startsWith('>>>') ? 'pycon' : '';
}

/** A first paragraph that runs on has its summary in its first sentence. */
function withSummaryApart([first, ...rest]: readonly Passage[]): Passage[] {
  if (!first) return [];
  const [paragraph = ''] = first.text.split('\n');
  const end = first.kind === 'text' && paragraph.length > LONG_SUMMARY ? paragraph.search(SENTENCE_END) : -1;
  const texts = end < 0 ? [first.text] : [first.text.slice(0, end), first.text.slice(end + 1)];
  return [...texts.map((text) => ({ ...first, text })), ...rest];
}

/** A Markdown heading has no place among a statement's own, so it leads in to what follows. */
function asLeadIn(line: string): string {
  return line.replace(/^#+ +(.*?):?$/, '$1:');
}

function readField(text: string): Passage[] {
  const [, name = '', argument = '', description = ''] = FIELD.exec(text) ?? [];
  if (DROPPED.test(name)) return [];
  return [entry(kindOf(name), argument.trim().split(' ').at(-1) ?? '', description.split('\n'))];
}

function readDirective(head: string, body: readonly string[]): Passage[] {
  const [, name, argument = ''] = DIRECTIVE.exec(head) ?? [];
  if (name === undefined || DROPPED.test(name) || NO_PROSE.test(name)) return [];
  if (/code|doctest|ipython|math/.test(name)) {
    const code = body
      .filter((line) => !/^:[\w-]+:/.test(line))
      .join('\n')
      .trim();
    return [{ kind: 'example', text: codeBlock(code) }];
  }
  if (name === 'admonition') return readPassages([`${argument}:`, '', ...body].join('\n'));
  const text = [argument.replace(/^\d[\d.]*\w*\s*/, ''), ...body].join('\n').trim();
  if (name === 'deprecated') return [{ kind: 'text', text: `Deprecated. ${prose(text.split('\n'))}`.trim() }];
  if (name !== 'versionchanged') return readPassages(text);
  return HISTORY.test(text) ? [] : readPassages(withoutNow(text));
}

/** To a solver, the feature has never been otherwise. */
function withoutNow(change: string): string {
  return change
    .replace(/^Now\s+(\w)/, (_, letter: string) => letter.toUpperCase())
    .replace(/(?<!\b(to|from|until|than|or))\s+now\b(?=\s+\w)/g, '');
}

function readSection(title: string, body: readonly string[]): Passage[] {
  const kind = kindOf(title);
  if (DROPPED.test(title)) return [];
  if (kind === 'text') return readPassages(body.join('\n'));
  if (kind !== 'parameter' && body.every((line) => TYPED.test(line))) {
    const verb = kind === 'returns' ? 'Returns' : 'Raises';
    return body.map((line) => {
      const [, type = '', words = ''] = TYPED.exec(line) ?? [];
      return {
        kind,
        text: outcome(`${verb} ${codeSpan(type.replace(/^Literal\[(.*)\]$/, '$1'))}`, inline(words)),
      };
    });
  }
  if (kind === 'returns') return [entry(kind, '', body)];
  return body
    .join('\n')
    .split(NEXT_ENTRY)
    .map((text) => {
      const [first = '', ...rest] = text.split('\n');
      const [, name = '', description = first] = ENTRY.exec(first) ?? [];
      // NumPy's `name : type` has its description on the lines below.
      const isType = rest.length > 0 && first.startsWith(`${name} : `);
      return entry(kind, name.replace(/\s*\(.*/, ''), [
        (description === first && name) || isType ? '' : description,
        ...dedent(rest),
      ]);
    });
}

function kindOf(name: string): Passage['kind'] {
  return KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? 'text';
}

function entry(kind: Passage['kind'], name: string, lines: readonly string[]): Passage {
  // Code within an entry would run together on one line.
  const words = lines
    .join('\n')
    .replace(/\s(For example|Examples?):\s*::\s.*/s, '')
    .replace(/^ *\.\. version\w+::.*(\n +.*)*/gm, '')
    .replace(
      /(?<=^ *)\.\. (note|warning)::/gm,
      (_, name: string) => `${name === 'note' ? 'Note' : 'Warning'}:`,
    )
    // Its paragraphs run on in one line.
    .replace(/(?<=[\w`)])(?=\n\s*\n\s*\p{Lu})/gu, '.');
  const description = (/\n\s*[-*] /.test(words) ? withSublist(words) : inline(words)).replace(STRAY_TYPE, '');
  const quoted = codeSpan(name.replace(/[\\`]/g, ''));
  if (kind === 'parameter') return { kind, text: name && description && `${quoted}: ${description}` };
  if (kind === 'raises')
    return { kind, text: name ? outcome(`Raises ${quoted}`, description) : `Raises ${description}` };
  if (kind !== 'returns' || !description) return { kind, text: description };
  const phrase = description.replace(/^(An?|The) /, (article) => article.toLowerCase());
  return { kind, text: /^(an?|the) /.test(phrase) ? `Returns ${phrase}` : `Returns: ${description}` };
}

/** An entry is itself an item of a list. */
function withSublist(words: string): string {
  const paragraphs = words.split(/\n\s*\n/).map((each) => prose(each.split('\n')));
  return paragraphs.join('\n\n').replace(/\n(?=.)/g, '\n  ');
}

/** A condition goes on with the sentence, and anything else follows a colon. */
function outcome(start: string, description: string): string {
  if (!description) return `${start}.`;
  return /^(if|when) /i.test(description)
    ? `${start} ${description.replace(/^./, (letter) => letter.toLowerCase())}`
    : `${start}: ${description}`;
}

/** Joins wrapped lines, and keeps the items of a list apart. */
function prose(lines: readonly string[]): string {
  const items = lines.join('\n').split(/\n(?=\s*(?:[-*+]|\d+[.)]) )/);
  // Nothing in a docstring may pass for one of the statement's own headings or fences.
  return items.map((item) => inline(item).replace(/^(#|~~~|```)/, '\\$1')).join('\n');
}

function inline(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .split(SENTENCE_END)
    .filter((sentence) => !POINTER.test(sentence) && !ORIGIN.test(sentence))
    .join(' ')
    .replace(TICKET, '')
    .replace(/(?<![^\s(])\{([\w:]+)\}(?=`[\w~.!])/g, ':$1:')
    .replace(
      /:(pep|rfc):`(\d+)[^`]*`/gi,
      (_, series: string, number: string) => `${series.toUpperCase()} ${number}`,
    )
    .replace(/:meth:`~(?:[\w.]*\.)?([A-Z]\w*\.\w+)`/g, '`$1`')
    .replace(/(?::\w+)+:`(?:~[\w.]*\.|[~.!])?([^`<]+?)(?: ?<[^`]*>)?`/g, '`$1`')
    .replace(/`([^`<]+?)(?: <[^`]*>)?`__?(?!\w)/g, '$1')
    .replace(/``([^`]+)``/g, '`$1`')
    .replace(/`([\w.]+) <[\w.]+>`/g, '`$1`')
    .replace(/^::$/, '')
    .replace(/:? ?::$/, ':')
    .replace(/^(ex|eg|e\.g)\.?:$/i, 'For example:')
    .replace(/^https?:\/\/\S+$/, 'See <$&>.')
    .trim();
}
