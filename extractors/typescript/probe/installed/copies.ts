import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, manifestOf } from './folders.js';

export interface SoughtFunction {
  id: string;
  /** The last part of its name. */
  name: string;
  /** The package of the repository that holds it. */
  package: string | undefined;
  /** Its lines, trimmed, without blanks or comments. */
  body: readonly string[];
}

const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/;

/**
 * Where each function is in these folders. A release is compiled, so its text differs: there the name is enough.
 * In any other package, the lines must be the same.
 */
export function findCopies(roots: readonly string[], sought: readonly SoughtFunction[]): Map<string, string> {
  const found = new Map<string, string>();
  const byLongestLine = new Map<string, SoughtFunction[]>();
  for (const each of sought) {
    const line = each.body.reduce((longest, next) => (next.length > longest.length ? next : longest), '');
    byLongestLine.set(line, [...(byLongestLine.get(line) ?? []), each]);
  }

  function searchFile(path: string, released: readonly SoughtFunction[]): void {
    const text = readFileSync(path, 'utf8');
    const words = new Set(released.length > 0 ? text.match(/[\w$#]+/g) : []);
    const lines = text.split('\n').map((line) => line.trim());
    const suspects = new Set(lines.flatMap((line) => byLongestLine.get(line) ?? []));
    const code =
      suspects.size > 0 ? lines.filter((line) => line && !/^(\/\/|\/?\*)/.test(line)).join('\n') : '';
    const copies = [
      ...released.filter(({ name }) => words.has(name)),
      ...[...suspects].filter(({ body }) => code.includes(body.join('\n'))),
    ];
    for (const { id } of copies) if (!found.has(id)) found.set(id, path);
  }

  function search(folder: string, inherited: readonly SoughtFunction[]): void {
    const entries = entriesOf(folder);
    const { name } = entries.some((entry) => entry.name === 'package.json') ? manifestOf(folder) : {};
    const own = name === undefined ? [] : sought.filter((each) => each.package === name);
    const released = own.length > 0 ? own : inherited;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) search(path, entry.name === 'node_modules' ? [] : released);
      else if (entry.isFile() && CODE.test(entry.name)) searchFile(path, released);
    }
  }

  for (const root of roots) search(root, []);
  return found;
}
