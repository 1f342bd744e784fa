import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Row } from '../../data.js';
import { type Action, actionOf } from '../marks/mark.js';
import type { Marks } from '../marks/use-marks.js';
import { useKeys } from '../shared/keys.js';

const ACTIONS = [
  { action: 'accept', label: 'Accept', key: 'a' },
  { action: 'reject', label: 'Reject', key: 'r' },
  { action: 'reset', label: 'Undecided', key: 'u' },
] as const;

export function Decide({ task, marks }: { task: Row; marks: Marks }): VNode {
  const field = useRef<HTMLInputElement>(null);
  // Kept apart from the mark while typing: an empty reason counts as no change, so the old one would return.
  const [draft, setDraft] = useState<string>();
  const current = actionOf(task);

  function decide(action: Action): void {
    if (action !== current) marks.set(task.id, { action, why: marks.typed(task.id) });
  }
  function explain(why: string): void {
    setDraft(why);
    marks.set(task.id, { action: current, why });
  }
  useKeys({
    ...Object.fromEntries(ACTIONS.map(({ action, key }) => [key, () => decide(action)])),
    w: () => field.current?.focus(),
  });

  return (
    <div class="row decide">
      {ACTIONS.map(({ action, label, key }) => (
        <button
          key={action}
          type="button"
          class={action}
          aria-pressed={action === current}
          onClick={() => decide(action)}
        >
          {label} <kbd>{key}</kbd>
        </button>
      ))}
      <input
        ref={field}
        class="grow"
        aria-label="Why"
        placeholder="Why?"
        value={draft ?? (marks.typed(task.id) || (task.decision?.why ?? ''))}
        onInput={({ currentTarget }) => explain(currentTarget.value)}
        onBlur={() => setDraft(undefined)}
      />
      {marks.pending.has(task.id) && <a href="#marks">Not recorded yet</a>}
      {marks.overtaken.has(task.id) && <a href="#marks">An older mark was set aside</a>}
      {task.decision && task.decision.entry !== task.id && <span class="note">From another commit</span>}
    </div>
  );
}
