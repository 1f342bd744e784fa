import { History } from '../../../pipeline/history/history.js';
import { type Files, treeOf } from '../git-fixtures.js';

/** One commit for each day. It wrote whole files, or `file:first-last`. The first commit wrote all the rest. */
export function historyOf(files: Files, days: Record<string, string[]>): History {
  const records = Object.entries({ '2010-01-01': Object.keys(files), ...days }).map(([day, places]) => {
    const lines = places.map((place): [string, [number, number][]] => {
      const [file = '', first = 1, last = 9999] = place.split(/:|-(?=\d)/);
      return [file, [[Number(first), Number(last)]]];
    });
    return { format: 1 as const, commit: day, day, subject: 'Change', lines: Object.fromEntries(lines) };
  });
  return new History(records, treeOf(files));
}
