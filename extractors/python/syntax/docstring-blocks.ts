/** A run of a docstring's lines. `markup` is a field or a directive. */
export interface DocstringBlock {
  kind: 'paragraph' | 'code' | 'section' | 'markup';
  /** A section's title, or the first line of markup. */
  head: string;
  /** Without their common indentation. */
  body: string[];
}

const MARKUP = /^(\.\. |:\w+( [^:`]+)?:(\s|$))/;
const GOOGLE_TITLE =
  /^((?:Keyword )?Arg(?:ument)?s|Parameters|Attributes|Methods|Functions|Classes|Returns?|Yields?|Raises|Examples?|Notes?|See Also):$/;
const UNDERLINE = /^([-=~^])\1{2,}$/;
const TABLE = /^(=+( +=+)+|\+[-=+]+\+)$/;
/** A call or an assignment, on a line of its own. */
const STATEMENT = /^([\w.]+ = )?[a-zA-Z_][\w.]*\(.*\)( == .+)?( +#.*)?$/;
/** click's mark before a paragraph whose lines must stay apart. */
const UNWRAPPED = /^\s*\\b$/;
const BULLET = /^\s*([-*+]|\d+[.)]) /;

export function splitBlocks(lines: readonly string[]): DocstringBlock[] {
  const blocks: DocstringBlock[] = [];
  for (let start = 0; start < lines.length; ) {
    if (isBlank(lines[start]) || UNWRAPPED.test(lines[start] ?? '')) start++;
    else {
      const { end, ...block } = readBlock(lines, start);
      blocks.push(block);
      start = end;
    }
  }
  return blocks;
}

function readBlock(lines: readonly string[], start: number): DocstringBlock & { end: number } {
  const line = lines[start] ?? '';
  const take = (
    kind: DocstringBlock['kind'],
    head: string,
    from: number,
    ends: (next: string, index: number) => boolean,
  ): DocstringBlock & { end: number } => {
    let end = Math.max(from, start + 1);
    while (end < lines.length && !ends(lines[end] ?? '', end)) end++;
    const body = dedent(lines.slice(from, end).map((each) => each.replace(UNWRAPPED, '')));
    // A blank line after a field's first one starts its next paragraph.
    const first = kind === 'markup' ? 0 : body.findIndex(Boolean);
    return { kind, head, body: body.slice(first, body.findLastIndex(Boolean) + 1), end };
  };
  const isOutdented = (next: string): boolean => /^\S/.test(next);
  const isTitle = (index: number): boolean =>
    !isBlank(lines[index]) && UNDERLINE.test(lines[index + 1] ?? '');

  if (line.startsWith('```')) {
    const block = take('code', '', start + 1, (next) => next.startsWith('```'));
    return { ...block, end: block.end + 1 };
  }
  const isUnwrapped = start > 1 && UNWRAPPED.test(lines[start - 1] ?? '') && !BULLET.test(line);
  if (/^(>>>|\$ )/.test(line) || TABLE.test(line) || isUnwrapped) return take('code', '', start, isBlank);
  // Its author may have forgotten to indent the rest of a field's sentence.
  const goesOn = (index: number): boolean =>
    line.startsWith(':') && /^\p{Ll}/u.test(lines[index] ?? '') && /[\p{L},]$/u.test(lines[index - 1] ?? '');
  if (MARKUP.test(line))
    return take('markup', line, start + 1, (next, index) => isOutdented(next) && !goesOn(index));
  if (isTitle(start))
    return take('section', line.trim().replace(/:$/, ''), start + 2, (_, index) => isTitle(index));
  if (GOOGLE_TITLE.test(line)) return take('section', line.slice(0, -1), start + 1, isOutdented);
  if (!isOutdented(line)) return take(BULLET.test(line) ? 'paragraph' : 'code', '', start, isOutdented);
  const startsBlock = (next: string, index: number): boolean =>
    MARKUP.test(next) ||
    GOOGLE_TITLE.test(next) ||
    /^\s*(>>>|```|\$ |\\b$)/.test(next) ||
    (!isOutdented(next) && lines[index - 1]?.endsWith('::') === true);
  const paragraph = take('paragraph', '', start, (next, index) => isBlank(next) || startsBlock(next, index));
  const uncommented = paragraph.body.filter((each) => !each.startsWith('# '));
  // A first line of that form is a signature.
  const isCode =
    (start > 0 || paragraph.body.length > 1) &&
    uncommented.length > 0 &&
    uncommented.every((each) => STATEMENT.test(each));
  return isCode ? { ...paragraph, kind: 'code' } : paragraph;
}

export function dedent(lines: readonly string[]): string[] {
  const margin = Math.min(...lines.filter((line) => !isBlank(line)).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(margin).trimEnd());
}

function isBlank(line: string | undefined): boolean {
  return !line?.trim();
}
