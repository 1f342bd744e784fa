import type { VNode } from 'preact';
import type { Row } from '../../data.js';
import { taskLink } from '../shared/route.js';

/** A task that the report does not have is given by its id. */
export function TaskLink({ id, tasks }: { id: string; tasks: readonly Row[] }): VNode {
  const task = tasks.find((each) => each.id === id);
  return task ? <a href={taskLink(id)}>{task.title}</a> : <code>{id}</code>;
}
