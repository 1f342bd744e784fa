import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { decisionStatus } from '../../../dataset/read/query.js';
import type { Index } from '../../data.js';
import { count } from '../shared/format.js';
import { taskLink } from '../shared/route.js';
import { Badge, Card, Table } from '../shared/widgets.js';
import { curateCommands } from './commands.js';
import type { Marks } from './use-marks.js';

export function MarksView({ index, marks }: { index: Index; marks: Marks }): VNode {
  const [label, setLabel] = useState('Copy');
  const { size } = marks.pending;
  if (size === 0) {
    return (
      <main class="sheet">
        <Card title="No marks to record">
          <p>
            Open a <a href="#tasks">task</a>, and press <kbd>a</kbd> to accept it or <kbd>r</kbd> to reject
            it. The commands that record your marks will be here.
          </p>
        </Card>
      </main>
    );
  }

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
    if (confirm(`Discard ${count(size, 'mark')}?`)) marks.discard();
  }
  const rows = marks.tasks
    .filter(({ id }) => marks.pending.has(id))
    .map((task) => [
      <a key="task" href={taskLink(task.id)}>
        {task.title}
      </a>,
      task.repo.name,
      <Badge key="mark" word={decisionStatus(task)} />,
      task.decision?.why,
    ]);
  return (
    <main class="sheet">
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
        <Table head={['Task', 'Repository', 'Mark', 'Why']} rows={rows} />
      </Card>
    </main>
  );
}
