/** The lines of a text that its earlier version has nowhere. Unlike a diff, it takes no moved line for a new one. */
export function newLines(before: string, after: string): string {
  const old = new Set(before.split('\n'));
  return after
    .split('\n')
    .filter((line) => !old.has(line))
    .join('\n');
}
