import { fingerprint } from '../../../base/fingerprint.js';
import { Memo } from '../../../base/memo.js';
export type Warn = (message: string) => void;

/** The scope of the `Memo` that holds locked environments. */
export const LOCK_CACHE_SCOPE = fingerprint('locked environments');

/** Locks an environment once for the same inputs. Its warnings are given again each time. */
export async function lockOnce<T>(inputs: unknown, warn: Warn, lock: (warn: Warn) => Promise<T>): Promise<T> {
  const { record, warnings } = await new Memo(LOCK_CACHE_SCOPE).remember(inputs, async () => {
    const warnings = new Set<string>();
    return { record: await lock((message) => warnings.add(message)), warnings };
  });
  for (const warning of warnings) warn(warning);
  return record;
}
