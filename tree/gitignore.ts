/** The lines of a `.gitignore` that match these paths. A pattern cannot hold a line break, so `?` stands for it. */
export function ignorePatterns(paths: Iterable<string>): string {
  const escaped = Array.from(paths, (path) => path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?'));
  return escaped.map((path) => `/${path}\n`).join('');
}
