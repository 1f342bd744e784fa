import type { PythonProject } from '../project/project.js';
import { readTox } from '../project/tox.js';
import { type DependencyEntry, type DependencyGroup, extraEntry } from './requirement.js';
import { parseRequirements } from './requirements-file.js';

/** What tox installs in its usual environment. `minor` is such as `3.12`. */
export function toxGroup(project: PythonProject, minor: string): DependencyGroup {
  const setting = readTox(project.tree, project.folder, minor);
  const names = (key: string): string[] => setting(key).flatMap((line) => line.split(/[\s,]+/));
  const entries = [
    ...parseRequirements(project, setting('deps')).filter(
      (entry) => !('text' in entry && entry.text.includes('{')),
    ),
    ...names('extras').map(extraEntry),
    ...names('dependency_groups').map((name): DependencyEntry => ({ kind: 'group', source: 'group', name })),
  ];
  return { source: 'tox', name: 'test', entries };
}
