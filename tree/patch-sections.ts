import { constants, inflateSync } from 'node:zlib';
import { LIMITS } from '../base/size-limits.js';
import { unquote } from './patch-lines.js';

/** The part of a patch that is about one file. */
export interface PatchSection {
  /** Offsets in the patch. */
  start: number;
  end: number;
  /** Without `a/` or `b/`. It is not to be trusted for a file that is renamed or copied. */
  path: string;
  /** The mode of a file that the patch creates. */
  createdAs?: string;
  isCopy: boolean;
  /** What its binary data expands to. */
  binaryBytes: number;
}

export interface PatchOutline {
  sections: PatchSection[];
  /** The first line that states a change, and that git would pass over without a word. */
  strayLine?: number;
}

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const HEADER =
  /^((old|new|deleted file|new file) mode|(copy|rename) \w+|(dis)?similarity index|index|---|\+\+\+) /;
const BINARY = /^(literal|delta) (\d+)/;
/** A commit's message may hold anything. The signature of a mail ends its last hunk. */
const MESSAGE = /^((From|commit) [0-9a-f]{40}|-- \r?$)/;
const CHANGE = /^(\s*(diff --git |@@ -\d)|\+|\*{15}|Binary files .* differ|Only in .*: )/;
/** What we read of a line. Headers are shorter. */
const LINE_BYTES = 8192;

/** Reads a patch as git would, without applying it or holding its lines. */
export function outlinePatch(patch: Buffer): PatchOutline {
  const sections: PatchSection[] = [];
  let [offset, number] = [0, 0];
  let strayLine: number | undefined;
  let place: 'between' | 'message' | 'header' | 'after-hunk' = 'between';

  const endOf = (start: number): number => patch.indexOf(10, start) + 1 || patch.length;
  const peek = (start = offset): string =>
    patch.toString('latin1', start, Math.min(endOf(start), start + LINE_BYTES)).replace(/\n$/, '');
  function skip(): void {
    offset = endOf(offset);
    number++;
  }
  function skipHunk(removed: number, added: number): void {
    for (; (removed > 0 || added > 0) && offset < patch.length; skip()) {
      const mark = String.fromCharCode(patch[offset] ?? 0);
      if (mark !== '+' && mark !== '\\') removed--;
      if (mark !== '-' && mark !== '\\') added--;
    }
  }
  function readBinary(kind: string, size: number): number {
    const start = offset;
    while (offset < patch.length && peek().trim() !== '') skip();
    return kind === 'delta' && size <= LIMITS.patch
      ? size + resultOfDelta(patch.subarray(start, offset), size)
      : size;
  }

  while (offset < patch.length) {
    const [start, line] = [offset, peek()];
    skip();
    const isPlainStart =
      line.startsWith('--- ') && peek().startsWith('+++ ') && HUNK.test(peek(endOf(offset)));
    if (line.startsWith('diff --git ') || (isPlainStart && place !== 'header')) {
      const names = line.slice('diff --git '.length);
      const name = isPlainStart
        ? (peek().slice(4).split('\t')[0] ?? '')
        : names.slice((names.length + 1) / 2);
      sections.push({
        start,
        end: offset,
        path: unquote(name).replace(/^[^/]*\//, ''),
        isCopy: false,
        binaryBytes: 0,
      });
      place = 'header';
    }
    const section = sections.at(-1);
    const [hunk, binary] = [HUNK.exec(line), BINARY.exec(line)];
    if (section && hunk && (place === 'header' || place === 'after-hunk')) {
      skipHunk(Number(hunk[1] ?? 1), Number(hunk[2] ?? 1));
      if (peek().startsWith('\\')) skip();
      place = 'after-hunk';
    } else if (section && binary && place === 'header') {
      section.binaryBytes += readBinary(binary[1] ?? '', Number(binary[2]));
      skip();
    } else if (section && place === 'header' && isOfHeader(line)) {
      section.isCopy ||= line.startsWith('copy from ');
      section.createdAs ??= /^new file mode (\d+)/.exec(line)?.[1];
      if (line.startsWith('--- /dev/null')) section.createdAs ??= '100644';
    } else {
      const isLeftOver: boolean = place === 'after-hunk' && /^(\r?$|[ -])/.test(line);
      if (MESSAGE.test(line)) place = 'message';
      else if (place !== 'message') {
        if (CHANGE.test(line) || (isLeftOver && line.startsWith('-'))) strayLine ??= number;
        place = isLeftOver ? 'after-hunk' : 'between';
      }
      continue;
    }
    section.end = offset;
  }
  return { sections, strayLine };
}

function isOfHeader(line: string): boolean {
  return HEADER.test(line) || /^(diff --git |GIT binary patch|Binary files .* differ)/.test(line);
}

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LINE_LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** A delta starts with the sizes of its source and its result. One that we cannot read, git refuses. */
function resultOfDelta(lines: Buffer, size: number): number {
  const packed = Buffer.concat(lines.toString('latin1').split('\n').map(decodeLine));
  let delta: Buffer;
  try {
    delta = inflateSync(packed, { maxOutputLength: size || 1, finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return 0;
  }
  const start = delta.findIndex((byte) => byte < 0x80) + 1;
  let result = 0;
  for (const [place, byte] of delta.subarray(start, start + 10).entries()) {
    result += (byte & 0x7f) * 128 ** place;
    if (byte < 0x80) break;
  }
  return result;
}

function decodeLine(line: string): Buffer {
  const groups = line.slice(1).match(/.{5}/g) ?? [];
  const bytes = Buffer.alloc(groups.length * 4);
  for (const [place, group] of groups.entries()) {
    const value = [...group].reduce((sum, digit) => sum * 85 + BASE85.indexOf(digit), 0);
    bytes.writeUInt32BE(value >>> 0, place * 4);
  }
  return bytes.subarray(0, LINE_LENGTHS.indexOf(line.charAt(0)) + 1);
}
