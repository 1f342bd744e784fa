import { UsageError } from '../../base/errors.js';
import { SPEC_LEVELS, type SpecLevel } from '../../dataset/schema/fact.js';
import { CLOSING, CLOSING_HEADING, type Passage } from '../statement/render.js';
import { type Place, placeUnder } from './passages.js';

export interface DraftPassage extends Passage {
  /** Absent where the curator gave no mark. */
  level?: SpecLevel;
  /** The file's line on which its text starts. */
  line: number;
  /** That of the last heading above it. */
  headingLine: number;
}

/** What a draft file says. */
export interface DraftFile {
  /** The task that its opening comment names. */
  id?: string;
  title: string;
  titleLine: number;
  passages: DraftPassage[];
}

export const OPENING = 'Draft of';
/** Inside a part with `begin`, one more backslash keeps such a line from ending the part. */
export const END = /^\\*\[end\]\s*$/;

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^(#{1,3})(?:\s+(.*))?$/;
const BULLET = /^[-*+](?:\s+|$)/;
/** Also what only looks like a mark, so that a misspelt one is not taken for text. Some editors escape brackets. */
const MARK = /^\\?\[\s*((?:fuzz?y|ful+)[-_ ]?\d*)\s*(:[^\]\\]*)?\\?\](?![(:[])\s*/i;

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.trimEnd());
}

/** Throws a `UsageError` that names the line where the file's form is wrong. */
export function readDraft(text: string, path: string): DraftFile {
  const reader = new Reader(splitLines(text), path);
  const passages: DraftPassage[] = [];
  let id: string | undefined;
  let title: { title: string; titleLine: number } | undefined;
  let place: Place = { section: 'request' };
  let headingLine = 1;
  for (let line = reader.skipBlanks(); line !== undefined; line = reader.skipBlanks()) {
    const [, rank, words = ''] = HEADING.exec(line) ?? [];
    if (line.startsWith('<!--')) {
      const comment = reader.comment();
      id ??= new RegExp(`^<!--\\s*${OPENING} ([\\w.-]+)`).exec(comment)?.[1];
    } else if (!rank) {
      const passage = { ...reader.passage(), ...place, headingLine };
      if (passage.text && !(place.heading === CLOSING_HEADING && passage.text === CLOSING))
        passages.push(passage);
    } else {
      if (!words) throw reader.error('this heading is empty.');
      if (rank === '#' && title) throw reader.error('this is a second title. Start a section with "## ".');
      if (rank === '#') title = { title: words.replaceAll('\\_', '_'), titleLine: reader.line };
      else place = rank === '##' ? placeUnder(words) : { ...place, topic: words };
      headingLine = reader.line;
      reader.take();
    }
  }
  if (!title) throw reader.error('the statement has no title. Add a line that starts with "# ".', 1);
  return { id, ...title, passages };
}

class Reader {
  #taken = 0;

  constructor(
    readonly lines: string[],
    readonly path: string,
  ) {
    const conflict = lines.findIndex((line) => line.startsWith('<<<<<<< '));
    if (conflict >= 0 && lines.some((line) => line.startsWith('>>>>>>> ')))
      throw this.error('a merge conflict starts here. Resolve it.', conflict + 1);
  }

  /** The number of the next line. */
  get line(): number {
    return this.#taken + 1;
  }

  get #next(): string | undefined {
    return this.lines[this.#taken];
  }

  error(message: string, line = this.line): UsageError {
    return new UsageError(`${this.path}:${line}: ${message}`);
  }

  take(): string {
    return this.lines[this.#taken++] ?? '';
  }

  /** Gives the next line that has text. */
  skipBlanks(): string | undefined {
    while (this.#next === '') this.take();
    return this.#next;
  }

  comment(): string {
    const comment = this.#until((line) => line.includes('-->'), 'this comment has no "-->" to end it.').join(
      '\n',
    );
    // Text may follow on the comment's last line.
    this.lines[--this.#taken] = comment.slice(comment.indexOf('-->') + 3).trim();
    return comment;
  }

  passage(): Omit<DraftPassage, keyof Place | 'headingLine'> {
    const first = this.#next ?? '';
    const item = first.replace(BULLET, '');
    const [mark = '', name, suffix] = MARK.exec(item) ?? [];
    const level = SPEC_LEVELS.find((each) => each === name?.toLowerCase());
    if (mark && (!level || (suffix && !/^:\s*begin\s*$/i.test(suffix))))
      throw this.error(
        `${mark.trim()} is not a mark. Use ${SPEC_LEVELS.map((each) => `[${each}]`).join(', ')}.`,
      );
    if (END.test(first)) throw this.error('this [end] has no mark such as [full: begin] before it.');

    const start = this.line;
    const words = item.slice(mark.length);
    this.lines[this.#taken] = words;
    if (!words) this.take();
    // A mark on a line of its own is for the block below it.
    if (!words && mark && !suffix) this.skipBlanks();
    const line = this.line;
    const lines = suffix ? this.#enclosed(start) : this.#block(words !== '');
    return { text: lines.join('\n').trimEnd(), level, isListItem: item !== first, line };
  }

  #enclosed(start: number): string[] {
    const lines = this.#until((line) => line === '[end]', 'this part has no line [end] to end it.', start);
    return lines.slice(0, -1).map((line) => (END.test(line) ? line.slice(1) : line));
  }

  /** A paragraph or a list item, with the code blocks that touch it and all that is indented below it. */
  #block(hasBegun: boolean): string[] {
    const lines: string[] = [];
    for (let line = this.#next; line !== undefined; line = this.#next) {
      const isFirst = hasBegun && lines.length === 0;
      const opensAnother = [HEADING, BULLET, MARK, END, /^<!--/].some((pattern) => pattern.test(line));
      if (!isFirst && (opensAnother || (line === '' && !this.#isIndentedBelow()))) break;
      const fence = FENCE.exec(line)?.[1];
      const start = this.line;
      lines.push(this.take());
      if (!fence) continue;
      const closes = (other: string): boolean =>
        other.trim().startsWith(fence) && /^(`+|~+)$/.test(other.trim());
      lines.push(...this.#until(closes, `this code block has no ${fence} to end it.`, start));
    }
    return lines;
  }

  #isIndentedBelow(): boolean {
    return /^\s/.test(this.lines.find((line, index) => index > this.#taken && line !== '') ?? '');
  }

  /** Takes lines up to and including the first that `isLast`. */
  #until(isLast: (line: string) => boolean, otherwise: string, start = this.line): string[] {
    const last = this.lines.findIndex((line, index) => index >= this.#taken && isLast(line));
    if (last < 0) throw this.error(otherwise, start);
    const lines = this.lines.slice(this.#taken, last + 1);
    this.#taken = last + 1;
    return lines;
  }
}
