import type { ReopenedRepository } from '../../execution/reopen.js';

const findings = new WeakMap<ReopenedRepository, Map<string, Promise<unknown>>>();

/** What the reference solution does is found once while a repository is open. A failure to find it is not kept. */
export function remembered<T>(
  repository: ReopenedRepository,
  key: unknown,
  find: () => Promise<T>,
): Promise<T> {
  const known = findings.get(repository) ?? new Map<string, Promise<unknown>>();
  findings.set(repository, known);
  const name = JSON.stringify(key);
  if (!known.has(name)) {
    const finding = find();
    finding.catch(() => known.delete(name));
    known.set(name, finding);
  }
  return known.get(name) as Promise<T>;
}
