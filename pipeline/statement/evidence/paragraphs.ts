/** A heading of a page, or a directive that describes a function. Its paragraphs share the one object. */
export interface Heading {
  text: string;
  depth: number;
}

/** Prose from a page in Markdown or reStructuredText, on one line and with Markdown's marks for code. */
export interface Paragraph {
  text: string;
  /** Outermost first. */
  headings: readonly Heading[];
  /** The name that it defines, in a list or a table of options. */
  term?: string;
  isItem: boolean;
}

const FENCE = /^ *(?:(?:[-*+]|\d+\.) +)?(`{3,}(?!.*`)|~{3,})/;
const COMMENT = /<!--[\s\S]*?-->/g;
/** With all that is indented below it. */
const LITERAL =
  /(^( *)(?:\.\. (?!(?:\w+:)?(?:function|method|class|attribute)::).*|\S.*::))$(?:\n(?:\2 +.*)?$)*/gm;
const MARKED_HEADING = /^(#{1,6}) +(.+?)[ #]*$/;
const UNDERLINE = /^([-=~^"'`*+#])\1{2,}$/;
const DESCRIPTION = /^ *\.\. (?:\w+:)?\w+:: *(.+)$/;
/** Its indentation is added to this. */
const DESCRIPTION_DEPTH = 100;
const ITEM = /^ *(?:[-*+]|\d+\.) +/;
const TERM = /^(?:\*\*)?`+(?:--|\w+\.)?([\w-]+)\??`+(?:\*\*)?|^\*\*([\w-]+)\*\*/;
/** What stands between a term and its meaning: a type or a default in brackets, and a mark. */
const AFTER_TERM = /^ *(\([^()]*\))? *([:—–|]|- |\n +) */;

export function readParagraphs(page: string): Paragraph[] {
  const lines = withoutFenced(
    page
      .trim()
      .replace(COMMENT, '')
      .split(/\r?\n/)
      .map((line) => line.trimEnd()),
  )
    .join('\n')
    .replace(LITERAL, (_, first: string) => (/^ *\.\. /.test(first) ? '\n' : `${first.slice(0, -1)}\n`))
    .split('\n');
  const paragraphs: Paragraph[] = [];
  const underlines: string[] = [];
  let headings: Heading[] = [];
  let open: string[] = [];

  function close(): void {
    if (open.length > 0) paragraphs.push({ ...readParagraph(open.join('\n')), headings });
    open = [];
  }
  function enter(text: string, depth: number): void {
    close();
    headings = [...headings.filter((outer) => outer.depth < depth), { text: plain(text), depth }];
  }

  for (const [place, line] of lines.entries()) {
    const [marked, described] = [MARKED_HEADING.exec(line), DESCRIPTION.exec(line)];
    const indent = line.search(/\S/);
    const underline = UNDERLINE.exec(lines[place + 1] ?? '')?.[1];
    if (!line || UNDERLINE.test(line) || /^ *<[^>]*>(<\/\w+>)?$/.test(line)) close();
    else if (marked) enter(marked[2] ?? '', marked[1]?.length ?? 1);
    else if (described) enter(`\`${described[1]}\``, DESCRIPTION_DEPTH + indent);
    else if (underline && open.length === 0) {
      // In reStructuredText, the order in which underlines first appear gives their depth.
      if (!underlines.includes(underline)) underlines.push(underline);
      enter(line, underlines.indexOf(underline) + 1);
    } else {
      if (ITEM.test(line) || line.startsWith('|')) close();
      // What a directive describes is indented below it.
      if (open.length === 0) headings = headings.filter(({ depth }) => depth < DESCRIPTION_DEPTH + indent);
      open.push(line);
    }
  }
  close();
  return paragraphs;
}

function withoutFenced(lines: readonly string[]): string[] {
  let fence: string | undefined;
  return lines.map((line, place) => {
    if (fence) {
      if (line.trim().startsWith(fence) && /^(.)\1*$/.test(line.trim())) fence = undefined;
      return '';
    }
    // In reStructuredText, the same marks underline a heading of their own length.
    const isUnderline =
      UNDERLINE.test(line) && line.length > 3 && line.length >= (lines[place - 1]?.length || Infinity);
    fence = isUnderline ? undefined : FENCE.exec(line)?.[1];
    return fence ? '' : line;
  });
}

function readParagraph(written: string): Omit<Paragraph, 'headings'> {
  const isRow = written.startsWith('|');
  const text = isRow ? written.replace(/^\| *| *\|$/g, '') : written.replace(ITEM, '').trimStart();
  const [whole = '', inCode, inBold] = TERM.exec(text) ?? [];
  const [gap] = (whole && AFTER_TERM.exec(text.slice(whole.length))) || [];
  const isItem = isRow || ITEM.test(written);
  if (gap === undefined) return { text: plain(text), isItem };
  const meaning = text.slice(whole.length + gap.length);
  // Of a row's cells, the one with most prose explains it.
  const prose = (cell: string): number => cell.replace(/`[^`]*`/g, '').length;
  const [longest = ''] = isRow ? meaning.split(/(?<!\\)\|/).sort((a, b) => prose(b) - prose(a)) : [meaning];
  return { text: plain(longest), term: inCode ?? inBold, isItem };
}

/** Without roles and the addresses of links. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/(?<=\.) ((:(issue|pr):|\{(issue|pr)\})`[^`]*`[., ]*)+/g, '')
    .replace(/((:\w+)+:|(?<![^\s(])\{[\w:]+\}(?=`[\w~.!]))`(~[\w.]*\.|[.!])?/g, '`')
    .replaceAll('``', '`')
    .replace(/(?<=\w)\\_(?=\w)/g, '_')
    .replace(/`([^`<]+?) <[^`>]+>`_*/g, '$1')
    .replace(/(?<![^\s(])`([^`]+)`__?(?!\w)/g, '$1')
    .replace(/(?<![\w`\]])\[((?:[^[\]`]|`[^`]*`)+)\](\([^()]*\)|\[[^\]]*\])/g, '$1')
    .trim();
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[\w`)"]{2}\.)(?<!e\.g\.|i\.e\.) (?=[\p{Lu}`])/u);
}

/** Whether it has none of the marks that would mean something else in a statement. */
export function isPlainProse(text: string): boolean {
  return /^[\p{L}`]/u.test(text) && !/[|<>[\]]|::|\{[{%]|:\/\/|`/.test(text.replace(/`[^`]+`/g, ''));
}
