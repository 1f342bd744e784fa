import type { VNode } from 'preact';
import { groupBy } from '../../../base/collections.js';
import type { Detail, Row } from '../../data.js';
import { Badge, Table } from '../shared/widgets.js';
import { Graph } from './graph.js';
import { TaskLink } from './task-link.js';

interface Props {
  task: Row;
  tasks: readonly Row[];
  detail: Detail;
}

export function Structure({ task, tasks, detail: { graph, removed } }: Props): VNode {
  const variants = tasks.filter(({ variant }) => variant?.of === task.id).map(({ id }) => id);
  const related = { Variants: variants, Contains: task.parts, 'Shares removed lines with': task.overlaps };
  const link = (id: string): VNode => (
    <li key={id}>
      <TaskLink {...{ id, tasks }} />
    </li>
  );
  const twists = task.variant?.twists ?? [];
  return (
    <>
      {twists.length > 0 && (
        <>
          <h3>Twists</h3>
          <Table
            head={['Kind', 'Original', 'Here']}
            rows={twists.map(({ kind, from, to }) => [
              kind,
              <code key="from">{from}</code>,
              <code key="to">{to}</code>,
            ])}
          />
        </>
      )}
      {graph && graph.nodes.length > 0 && <Graph graph={graph} />}
      {[...groupBy(removed, ({ file }) => file)].map(([file, definitions]) => (
        <div key={file}>
          <h3>
            Removed from <code>{file}</code>
          </h3>
          <Table
            head={['Name', 'Role', 'Why']}
            rows={definitions.map(({ name, kind, interface: isRequired, stub, reason }) => [
              <code key="name" class="word">
                {name}
              </code>,
              <span key="role" class="word">
                {kind} {isRequired && <Badge word="interface" />}
                {stub && <Badge word="stub left" />}
              </span>,
              reason,
            ])}
          />
        </div>
      ))}
      {Object.entries(related).map(
        ([heading, ids]) =>
          ids.length > 0 && (
            <div key={heading}>
              <h3>{heading}</h3>
              <ul>{ids.map(link)}</ul>
            </div>
          ),
      )}
    </>
  );
}
