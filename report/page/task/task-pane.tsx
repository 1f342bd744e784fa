import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { describeTally } from '../../../dataset/calibration/wording.js';
import { explainFlag } from '../../../dataset/schema/flags.js';
import { describeWritten } from '../../../dataset/schema/written.js';
import type { Detail, Row } from '../../data.js';
import type { Marks } from '../marks/use-marks.js';
import { count, percent } from '../shared/format.js';
import { readDetail } from '../shared/load.js';
import { Badge } from '../shared/widgets.js';
import { Decide } from './decide.js';
import { Sections } from './sections.js';
import { TaskLink } from './task-link.js';

interface Props {
  task: Row;
  marks: Marks;
  step(by: number): void;
}

/** Undefined while it loads. */
function useDetail(id: string): Detail | 'damaged' | undefined {
  const [loaded, setLoaded] = useState<{ id: string; detail: Detail | 'damaged' }>();
  useLayoutEffect(() => {
    let isWanted = true;
    void readDetail(id)
      .catch(() => 'damaged' as const)
      .then((detail) => isWanted && setLoaded({ id, detail }));
    return () => {
      isWanted = false;
    };
  }, [id]);
  return loaded?.id === id ? loaded.detail : undefined;
}

function traits({ repo, level, size, tests, strength, stratum, splits, written, calibration }: Row): string {
  return [
    repo.name,
    `level ${level}`,
    `${count(size.lines, 'line')} in ${count(size.files, 'file')}`,
    count(tests.fail_to_pass, 'hidden test'),
    strength !== null && `strength ${percent(strength)}`,
    stratum,
    written && `written ${describeWritten(written)}`,
    calibration && `resolved in ${describeTally(calibration)}`,
    splits.length > 0 && `in ${splits.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function TaskPane({ task, marks, step }: Props): VNode {
  const detail = useDetail(task.id);
  return (
    <article class="task">
      <header>
        <div class="row">
          <h2 class="grow">{task.title}</h2>
          <button type="button" aria-label="Previous task" onClick={() => step(-1)}>
            ↑
          </button>
          <button type="button" aria-label="Next task" onClick={() => step(1)}>
            ↓
          </button>
          <a class="button" href="#tasks" aria-label="Close">
            ✕
          </a>
        </div>
        <p class="note">
          {traits(task)}
          <br />
          <code>{task.id}</code>
        </p>
        {task.variant && (
          <p class="note">
            <Badge word="variant" /> of <TaskLink id={task.variant.of} tasks={marks.tasks} />, with{' '}
            {count(task.variant.twists.length, 'twist')} (see Structure)
          </p>
        )}
        {task.superseded_by && (
          <p class="note">
            <Badge word="superseded" /> by <TaskLink id={task.superseded_by} tasks={marks.tasks} />, at a
            later commit
          </p>
        )}
        {task.flags.map((flag) => (
          <p key={flag} class="note">
            <Badge word={flag} tone="warn" /> {explainFlag(flag)}
          </p>
        ))}
        <Decide key={task.id} {...{ task, marks }} />
      </header>
      {detail === 'damaged' ? (
        <p class="warning">This part of the file is missing or damaged. Make the report again.</p>
      ) : (
        <Sections {...{ task, detail }} tasks={marks.tasks} />
      )}
    </article>
  );
}
