import type { Gate } from '../../dataset/schema/task.js';
import { type Refusal, type RefusalReason, refuse } from '../select/refusal.js';
import type { Lesson } from './repair.js';

/** `lessons` say what to change for another attempt. */
export type RetryableRefusal = Refusal & { lessons?: Lesson[] };

export function refusedBy(name: RefusalReason, gate: Gate, lessons?: Lesson[]): RetryableRefusal {
  return { ...refuse(name, gate.summary ?? gate.status), lessons };
}
