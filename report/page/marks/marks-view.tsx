import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Index } from '../../data.js';
import { count } from '../shared/format.js';
import { taskLink } from '../shared/route.js';
import { Badge, Card, Table } from '../shared/widgets.js';
import { curateCommands } from './commands.js';
import { type Action, actionOf } from './mark.js';
import type { Marks } from './use-marks.js';

interface Props {
  index: Index;
  marks: Marks;
}

function badge(action: Action): VNode {
  return <Badge word={action === 'reset' ? 'undecided' : `${action}ed`} />;
}

function taskCell({ index, marks }: Props, id: string): ComponentChildren {
  const { title } = marks.recorded(id);
  const isShown = !index.others.some((other) => other.id === id);
  return (
    <>
      {isShown ? <a href={taskLink(id)}>{title}</a> : `${title} (not in this report)`}
      <small>{id}</small>
    </>
  );
}

function Pending({ index, marks }: Props): VNode {
  const [label, setLabel] = useState('Copy');
  useLayoutEffect(marks.offer, [marks.pending]);
  const { size } = marks.pending;
  const commands = curateCommands(marks.pending, index.command).join('\n');
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(`${commands}\n`);
      setLabel('Copied');
    } catch {
      setLabel('Select the text to copy it');
    }
  }
  function discard(): void {
    if (confirm(`Discard ${count(size, 'mark')}?`)) marks.discard(marks.pending.keys());
  }
  const rows = [...marks.pending].map(([id, { action, why }]) => [
    taskCell({ index, marks }, id),
    badge(action),
    why,
  ]);
  return (
    <>
      <Card
        title={`Record ${count(size, 'mark')}`}
        note="They are only in this browser. Run this in the folder where the report was made, then make the report again."
      >
        <pre class="commands">{commands}</pre>
        <p class="row">
          <button type="button" onClick={copy}>
            {label}
          </button>
          <button type="button" onClick={discard}>
            Discard the marks
          </button>
        </p>
      </Card>
      <Card title="Marked tasks">
        <Table head={['Task', 'Mark', 'Why']} rows={rows} />
      </Card>
    </>
  );
}

function Overtaken({ index, marks }: Props): VNode {
  const rows = [...marks.overtaken].map(([id, mark]) => [
    taskCell({ index, marks }, id),
    badge(actionOf(marks.recorded(id))),
    badge(mark.action),
    mark.why,
    <span key="choice" class="row">
      <button type="button" onClick={() => marks.set(id, mark)}>
        Mark again
      </button>
      <button type="button" onClick={() => marks.discard([id])}>
        Discard
      </button>
    </span>,
  ]);
  return (
    <Card title="Marks that were set aside" note="Another decision has been recorded since you made them.">
      <Table head={['Task', 'Recorded', 'Your mark', 'Why', '']} rows={rows} />
    </Card>
  );
}

export function MarksView({ index, marks }: Props): VNode {
  return (
    <main class="sheet">
      {marks.pending.size > 0 ? (
        <Pending {...{ index, marks }} />
      ) : (
        <Card title="No marks to record">
          <p>
            Open a <a href="#tasks">task</a>, and press <kbd>a</kbd> to accept it or <kbd>r</kbd> to reject
            it. The commands that record your marks will be here.
          </p>
        </Card>
      )}
      {marks.overtaken.size > 0 && <Overtaken {...{ index, marks }} />}
    </main>
  );
}
