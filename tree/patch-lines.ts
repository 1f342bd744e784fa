const HUNK = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const ESCAPES: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** The numbers of the lines that a git patch adds, by the file that it leaves them in. */
export function addedLines(patch: Buffer): Map<string, number[]> {
  const added = new Map<string, number[]>();
  let lines: number[] = [];
  let [next, end] = [0, 0];
  for (const line of patch.toString('latin1').split('\n')) {
    // Inside a hunk, a line of the file may look like a header.
    if (next < end) {
      if (line.startsWith('+')) lines.push(next);
      if (line.startsWith('+') || line.startsWith(' ')) next++;
    } else if (line.startsWith('+++ ') && line !== '+++ /dev/null') {
      lines = [];
      added.set(unquote(line.slice(4)).slice('b/'.length), lines);
    } else {
      const [, , start, count = 1] = HUNK.exec(line) ?? [];
      if (start) [next, end] = [Number(start), Number(start) + Number(count)];
    }
  }
  return added;
}

/** Git writes an unusual path as a C string, and ends one that has a space with a tab. */
export function unquote(path: string): string {
  const bytes = path
    .replace(/\t$/, '')
    .replace(/^"(.*)"$/, '$1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
