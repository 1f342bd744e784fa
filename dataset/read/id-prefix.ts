import { UsageError } from '../../base/errors.js';

const SHOWN_MATCHES = 3;

/** The one id that a prefix stands for. */
export function expandId(prefix: string, ids: readonly string[], dir: string): string {
  if (ids.includes(prefix)) return prefix;
  const matches = prefix === '' ? [] : ids.filter((id) => id.startsWith(prefix));
  const [match] = matches;
  if (match === undefined) {
    throw new UsageError(
      `No task in ${dir} has an id that starts with "${prefix}". "featcarve list" shows the ids.`,
    );
  }
  if (matches.length === 1) return match;
  const shown = matches.slice(0, SHOWN_MATCHES).join(', ') + (matches.length > SHOWN_MATCHES ? ', …' : '');
  throw new UsageError(
    `"${prefix}" is ambiguous: it matches ${matches.length} tasks. Give more of the id.\n${shown}`,
  );
}
