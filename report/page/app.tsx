import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Index } from '../data.js';
import { MarksView } from './marks/marks-view.js';
import { useMarks } from './marks/use-marks.js';
import { Overview } from './overview/overview.js';
import { RunsView } from './runs/runs-view.js';
import { number } from './shared/format.js';
import { useRoute } from './shared/route.js';
import { TasksView } from './tasks/tasks-view.js';

export function App({ index }: { index: Index }): VNode {
  const route = useRoute();
  const marks = useMarks(index);

  const views = [
    { name: 'overview', label: 'Overview', body: <Overview index={index} /> },
    {
      name: 'tasks',
      label: 'Tasks',
      count: index.tasks.length,
      body: <TasksView {...{ index, marks }} link={route.task} />,
    },
    { name: 'runs', label: 'Runs', count: index.runs.length, body: <RunsView index={index} /> },
    { name: 'marks', label: 'Marks', count: marks.pending.size, body: <MarksView {...{ index, marks }} /> },
  ].filter(({ name }) => name !== 'runs' || index.runs.length > 0);
  const current = views.find(({ name }) => name === route.view) ?? views[0];
  useLayoutEffect(() => scrollTo(0, 0), [route.view, route.task]);

  return (
    <>
      <header class="top">
        <h1>
          featcarve <span>{index.title}</span>
        </h1>
        <nav class="tabs">
          {views.map(({ name, label, count }) => (
            <a key={name} href={`#${name}`} aria-current={name === current?.name}>
              {label} {count !== undefined && <small>{number(count)}</small>}
            </a>
          ))}
        </nav>
      </header>
      {!marks.isStored && (
        <p class="warning">This browser does not let the page store marks: a reload will lose them.</p>
      )}
      {current?.body}
    </>
  );
}
