import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Detail, Row } from '../../data.js';
import { useKeys } from '../shared/keys.js';
import { usePlace } from '../shared/place.js';
import { Patch } from '../text/patch.js';
import { Attempts } from './attempts.js';
import { Gates, HiddenTests, Mutants } from './evidence.js';
import { Statement } from './statement.js';
import { Structure } from './structure.js';

interface Props {
  task: Row;
  tasks: readonly Row[];
  detail: Detail | undefined;
}

/** The section and the statement's level stay as they are from task to task. */
export function Sections({ task, tasks, detail }: Props): VNode {
  const [chosen, choose] = usePlace<string>('section', 'Statement');
  const [level, setLevel] = usePlace<string>('level', 'full');
  const bodies: Record<string, ((detail: Detail) => VNode) | null> = {
    Statement: (detail) => <Statement {...{ detail, level, setLevel }} />,
    Patch: ({ goldPatch }) => <Patch text={goldPatch} />,
    'Hidden tests': (detail) => <HiddenTests detail={detail} />,
    Structure: (detail) => <Structure {...{ task, tasks, detail }} />,
    Gates: (detail) => <Gates detail={detail} />,
    Mutants: task.strength === null ? null : (detail) => <Mutants detail={detail} />,
    Attempts:
      task.scores.length === 0 && !task.calibration ? null : (detail) => <Attempts {...{ task, detail }} />,
  };
  const names = Object.keys(bodies);
  const shown = names.includes(chosen) && bodies[chosen] ? chosen : 'Statement';
  const body = bodies[shown];
  const section = useRef<HTMLDivElement>(null);
  // With the focus here, the arrow keys and the space bar scroll what is being read.
  useLayoutEffect(() => section.current?.focus({ preventScroll: true }), [task.id, shown]);
  useKeys(Object.fromEntries(names.map((name, index) => [index + 1, () => choose(name)])));

  return (
    <>
      <nav class="tabs">
        {names.map(
          (name, index) =>
            bodies[name] && (
              <button key={name} type="button" aria-current={name === shown} onClick={() => choose(name)}>
                {name} <small>{index + 1}</small>
              </button>
            ),
        )}
      </nav>
      <div class="section" ref={section} tabIndex={-1} key={`${task.id} ${shown}`}>
        {detail && body?.(detail)}
      </div>
    </>
  );
}
