import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Row } from '../../data.js';
import type { Mark, Marks } from '../marks/use-marks.js';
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
  const current = task.decision?.decision ?? 'reset';

  function decide(action: Mark['action']): void {
    if (action !== current) marks.set(task, { action, why: '' });
  }
  function explain(why: string): void {
    setDraft(why);
    marks.set(task, { action: current, why });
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
      {task.decision && (
        <input
          ref={field}
          class="grow"
          aria-label="Why"
          placeholder="Why?"
          value={draft ?? task.decision.why ?? ''}
          onInput={({ currentTarget }) => explain(currentTarget.value)}
          onBlur={() => setDraft(undefined)}
        />
      )}
      {marks.pending.has(task.id) && <a href="#marks">Not recorded yet</a>}
      {task.decision && task.decision.entry !== task.id && <span class="note">From another commit</span>}
    </div>
  );
}
