import { unique } from '../../../../base/collections.js';
import type { CommandResult } from '../../../../runtime/runtime.js';
import type { PythonOverrides } from '../../settings/schema.js';
import { cureInstall } from '../cures/install.js';
import type { ProjectLock } from '../dependencies/lock-files.js';
import { providesAny } from '../dependencies/package-names.js';
import { requirementName } from '../dependencies/requirement.js';
import type { Selection } from '../dependencies/select.js';
import type { Warn } from '../interpreter/choose.js';
import { dayOfWheels, minorOf } from '../interpreter/versions.js';
import { type Blame, findBlame } from './blame.js';
import { type Concession, concede, type InstallPlan } from './concessions.js';
import { firstPlan } from './first-plan.js';
import { succeeded, type Venv } from './venv.js';

export interface Wanted {
  selection: Selection;
  lock: ProjectLock | undefined;
  /** The commit's day. */
  day: string | undefined;
  /** The modules without which the tests cannot be loaded. */
  neededImports: ReadonlySet<string>;
  overrides: PythonOverrides;
  warn: Warn;
}

const MAX_TRIES = 40;

/**
 * Installs the locked versions, or those of the commit's day. Where that fails, it gives up as little as it can,
 * and says what. It gives the plan that worked.
 */
export async function installDependencies(
  venv: Venv,
  wanted: Wanted,
  start?: InstallPlan,
): Promise<InstallPlan> {
  const { selection, neededImports } = wanted;
  const room = {
    dayOfWheels: dayOfWheels(minorOf(venv.interpreter.version)),
    // An application's requirements hold drivers and servers that no test comes near.
    canDoWithout: (name: string, { kind }: Blame): boolean =>
      name !== 'pytest' &&
      !(wanted.overrides.packages ?? []).map(requirementName).includes(name) &&
      (!selection.runtime.includes(name) || (kind === 'build' && !providesAny(name, neededImports))),
  };
  const conceded: (Concession & { why: string })[] = [];
  let plan = start ?? firstPlan(wanted, room.dayOfWheels);
  for (;;) {
    const result = await install(venv, plan, selection.paths);
    if (succeeded(result)) break;
    const blame = findBlame(result.output);
    const concession = conceded.length < MAX_TRIES && concede(plan, blame, room);
    if (!concession) {
      const what = blame.names[0] ?? "the project's dependencies";
      throw venv.failure(result, `Could not install ${what}`, cureInstall(blame, result.output, venv.system));
    }
    conceded.push({ ...concession, why: venv.explain(result) });
    plan = concession.plan;
  }
  warnOf(conceded, wanted);
  return plan;
}

async function install(venv: Venv, plan: InstallPlan, archives: readonly string[]): Promise<CommandResult> {
  await venv.writeList('requirements.txt', plan.requirements);
  // pip refuses a constraint that names an extra.
  await venv.writeList(
    'constraints.txt',
    plan.pins.map((text) => text.replace(/\[.*?\]/, '')),
  );
  const files = archives.map((path) => `./source/${path}`);
  return venv.install(['-r', 'requirements.txt', '-c', 'constraints.txt', ...files], { limits: plan });
}

function warnOf(conceded: readonly (Concession & { why: string })[], { lock, day, warn }: Wanted): void {
  const dropped = conceded.filter(({ kind }) => kind === 'package');
  const moved = conceded.filter(
    ({ kind, names }) =>
      kind === 'versions' && !dropped.some((other) => other.names.some((name) => names.includes(name))),
  );
  const [first] = moved;
  if (first) {
    const names = unique(moved.flatMap((each) => each.names)).join(', ') || 'all packages';
    const source = lock ? `in ${lock.file}` : 'that the project asks for';
    warn(`The versions ${source} could not be installed, so others are used for ${names}: ${first.why}`);
  }
  if (!lock && conceded.some(({ kind }) => kind === 'dates'))
    warn(`The package index gives no dates, so today's versions are used in place of those of ${day}.`);
  for (const { names, why } of dropped) warn(`${names} could not be installed, and is left out: ${why}`);
}
