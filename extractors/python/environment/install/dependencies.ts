import type { CommandResult } from '../../../../runtime/runtime.js';
import { readProjectLock } from '../dependencies/lock-files.js';
import { requirementName } from '../dependencies/requirement.js';
import type { Selection } from '../dependencies/select.js';
import type { Warn } from '../interpreter/choose.js';
import { holdsPath, type Project } from '../project/project.js';
import { succeeded, type Venv } from './venv.js';

const CURE =
  'Name what the tests need with the "install" override, add system packages with "apt", or set "python".';
const RECENT_PYTEST = 'pytest>=7';

/** What an install asks for besides the selection's own packages. */
interface Attempt {
  added: readonly string[];
  pins: readonly string[];
}

type Install = (attempt: Attempt) => Promise<CommandResult>;

/** Tries the project's locked versions, a recent pytest and the optional packages, and gives up each only if it must. */
export async function installDependencies(
  venv: Venv,
  project: Project,
  selection: Selection,
  warn: Warn,
): Promise<void> {
  const install = installerOf(venv, project, selection);
  const lock = readProjectLock(project);
  const pins =
    lock?.constraints.filter((pin) => requirementName(pin) !== 'pytest' || !/==[0-6]\./.test(pin)) ?? [];
  const { optional } = selection;
  if (optional.length > 0 && succeeded(await install({ added: [RECENT_PYTEST, ...optional], pins }))) return;

  let attempt: Attempt = { added: [RECENT_PYTEST], pins };
  const locked = await install(attempt);
  let result = locked;
  if (!succeeded(result) && pins.length > 0) {
    attempt = { ...attempt, pins: [] };
    result = await install(attempt);
  }
  if (!succeeded(result) && /pytest\s*>=\s*7/.test(result.output)) {
    attempt = { ...attempt, added: ['pytest'] };
    result = await install(attempt);
  }
  venv.check(result, "Could not install the project's dependencies", CURE);
  if (attempt.pins.length < pins.length)
    warn(`The versions in ${lock?.file} could not be installed, so others are used: ${venv.explain(locked)}`);

  for (const text of optional) {
    const wider = { ...attempt, added: [...attempt.added, text] };
    const outcome = await install(wider);
    if (succeeded(outcome)) attempt = wider;
    else
      warn(
        `Some tests import ${requirementName(text)}, which could not be installed: ${venv.explain(outcome)}`,
      );
  }
}

function installerOf(venv: Venv, { tree }: Project, selection: Selection): Install {
  const paths = selection.paths
    .filter((path) => holdsPath(tree, path))
    .flatMap((path) => (tree.has(path) ? [`./source/${path}`] : ['-e', `./source/${path}`]));
  return async ({ added, pins }) => {
    await venv.writeList('requirements.txt', [...selection.packages, ...added]);
    // pip refuses a constraint that names an extra.
    await venv.writeList(
      'constraints.txt',
      [...selection.constraints, ...pins].map((text) => text.replace(/\[.*?\]/, '')),
    );
    return venv.install(['-r', 'requirements.txt', '-c', 'constraints.txt', ...paths]);
  };
}
