import { readProjectLock } from '../dependencies/lock-files.js';
import { requirementName } from '../dependencies/requirement.js';
import type { Selection } from '../dependencies/select.js';
import type { Warn } from '../interpreter/choose.js';
import { holdsPath, type Project } from '../project/project.js';
import { succeeded, type Venv } from './venv.js';

const CURE =
  'Name what the tests need with the "install" override, add system packages with "apt", or set "python".';

/** Tries the project's locked versions and a recent pytest first, and gives up each only if it must. */
export async function installDependencies(
  venv: Venv,
  project: Project,
  selection: Selection,
  warn: Warn,
): Promise<void> {
  const paths = selection.paths
    .filter((path) => holdsPath(project.tree, path))
    .flatMap((path) => (project.tree.has(path) ? [`./source/${path}`] : ['-e', `./source/${path}`]));
  const attempt = async (pytest: string, pins: readonly string[]): ReturnType<Venv['install']> => {
    await venv.writeList('requirements.txt', [...selection.packages, pytest]);
    // pip refuses a constraint that names an extra.
    await venv.writeList(
      'constraints.txt',
      [...selection.constraints, ...pins].map((text) => text.replace(/\[.*?\]/, '')),
    );
    return venv.install(['-r', 'requirements.txt', '-c', 'constraints.txt', ...paths]);
  };

  const lock = readProjectLock(project);
  const pins =
    lock?.constraints.filter((pin) => requirementName(pin) !== 'pytest' || !/==[0-6]\./.test(pin)) ?? [];
  const locked = await attempt('pytest>=7', pins);
  if (succeeded(locked)) return;

  let result = pins.length > 0 ? await attempt('pytest>=7', []) : locked;
  if (!succeeded(result) && /pytest\s*>=\s*7/.test(result.output)) result = await attempt('pytest', []);
  venv.check(result, "Could not install the project's dependencies", CURE);
  if (pins.length > 0)
    warn(`The versions in ${lock?.file} could not be installed, so others are used: ${venv.explain(locked)}`);
}
