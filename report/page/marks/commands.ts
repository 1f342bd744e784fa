import { quote } from 'shlex';
import { groupBy } from '../../../base/collections.js';
import type { Index } from '../../data.js';
import type { Mark } from './mark.js';

/** Keeps a command well below the limits of shells and of `npm start`. */
const IDS_PER_COMMAND = 100;

/** The shell commands that record the marks: one for all that share an action and a reason. */
export function curateCommands(marks: ReadonlyMap<string, Mark>, { start, end }: Index['command']): string[] {
  const ids = [...marks.keys()].sort();
  const groups = groupBy(ids, (id) => {
    const { action, why = '' } = marks.get(id) ?? {};
    // A control character would act on the terminal that this is pasted into, quoted or not.
    const reason = (action === 'reset' ? '' : why).replace(/\p{Cc}/gu, ' ');
    return [start, action, reason.trim() && `--why ${quote(reason)}`, end].filter(Boolean).join(' ');
  });
  return [...groups].flatMap(([head, group]) =>
    Array.from({ length: Math.ceil(group.length / IDS_PER_COMMAND) }, (_, part) =>
      [head, ...group.slice(part * IDS_PER_COMMAND, (part + 1) * IDS_PER_COMMAND)].join(' \\\n  '),
    ),
  );
}
