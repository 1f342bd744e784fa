import { UsageError } from '../base/errors.js';
import { fingerprint } from '../base/fingerprint.js';

/** Reads `K/N`. A repository's shard depends on its name alone, so it stays there when the list changes. */
export function shardFilter(shard: string | undefined): (name: string) => boolean {
  if (shard === undefined) return () => true;
  const [own = 0, all = 0] = /^(\d+)\/(\d+)$/.exec(shard.trim())?.slice(1).map(Number) ?? [];
  if (own < 1 || own > all)
    throw new UsageError(`${JSON.stringify(shard)} is no shard. Give K/N with K from 1 to N, such as 2/8.`);
  return (name) => Number.parseInt(fingerprint(name.toLowerCase()).slice(0, 8), 16) % all === own - 1;
}
