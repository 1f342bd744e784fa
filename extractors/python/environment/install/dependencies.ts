import { unique } from '../../../../base/collections.js';
import type { CommandResult } from '../../../../runtime/runtime.js';
import type { LockRequest } from '../../../seam/language.js';
import { succeeded } from '../../../shared/services/command-result.js';
import type { ProjectLock } from '../dependencies/lock-files.js';
import { providesAny } from '../dependencies/package-names.js';
import { requirementName } from '../dependencies/requirement.js';
import type { SelectedDependencies } from '../dependencies/select.js';
import { minorOf, wheelsDay } from '../interpreter/versions.js';
import { cureInstall } from './cures.js';
import { diagnoseInstall, type InstallFailure } from './diagnose.js';
import { type InstallFallback, type InstallPlan, nextFallback } from './fallbacks.js';
import { firstPlan } from './first-plan.js';
import type { Virtualenv } from './venv.js';

export interface DependencyRequest extends Pick<LockRequest, 'day' | 'overrides' | 'warn'> {
  selection: SelectedDependencies;
  lock: ProjectLock | undefined;
  /** The modules without which the tests cannot be loaded. */
  neededImports: ReadonlySet<string>;
}

/** A fallback, with the installer's complaint that led to it. */
type TakenFallback = InstallFallback & { why: string };

const MAX_TRIES = 40;

/**
 * Installs the locked versions, or those of the commit's day. Where that fails, it loosens the plan step by step,
 * and warns of what it gave up. Returns the plan that worked.
 */
export async function installDependencies(
  venv: Virtualenv,
  request: DependencyRequest,
  start?: InstallPlan,
): Promise<InstallPlan> {
  const { selection, neededImports } = request;
  const limits = {
    wheelsDay: wheelsDay(minorOf(venv.interpreter.version)),
    // An application's requirements hold drivers and servers that no test uses.
    canDoWithout: (name: string, { kind }: InstallFailure): boolean =>
      name !== 'pytest' &&
      !(request.overrides.packages ?? []).map(requirementName).includes(name) &&
      (!selection.runtime.includes(name) || (kind === 'build' && !providesAny(name, neededImports))),
  };
  const taken: TakenFallback[] = [];
  let plan = start ?? firstPlan(request, limits.wheelsDay);
  for (;;) {
    const result = await install(venv, plan, selection.paths);
    if (succeeded(result)) break;
    const failure = diagnoseInstall(result.output);
    const fallback = taken.length < MAX_TRIES && nextFallback(plan, failure, limits);
    if (!fallback) {
      const what = failure.names[0] ?? "the project's dependencies";
      throw venv.error(result, `Could not install ${what}`, cureInstall(failure, result.output, venv.system));
    }
    taken.push({ ...fallback, why: venv.explain(result) });
    plan = fallback.plan;
  }
  warnOf(taken, request);
  return plan;
}

async function install(
  venv: Virtualenv,
  plan: InstallPlan,
  archives: readonly string[],
): Promise<CommandResult> {
  await venv.writeLines('requirements.txt', plan.requirements);
  // pip refuses a constraint that names an extra.
  const constraints = plan.pins.map((text) => text.replace(/\[.*?\]/, ''));
  await venv.writeLines('constraints.txt', constraints);
  const files = archives.map((path) => `./source/${path}`);
  return venv.install(['-r', 'requirements.txt', '-c', 'constraints.txt', ...files], { limits: plan });
}

function warnOf(taken: readonly TakenFallback[], { lock, day, warn }: DependencyRequest): void {
  const dropped = taken.filter(({ kind }) => kind === 'package');
  const moved = taken.filter(
    ({ kind, names }) =>
      kind === 'versions' && !dropped.some((other) => other.names.some((name) => names.includes(name))),
  );
  const [first] = moved;
  if (first) {
    const names = unique(moved.flatMap((each) => each.names)).join(', ') || 'all packages';
    const source = lock ? `in ${lock.file}` : 'that the project asks for';
    warn(`The versions ${source} could not be installed, so others are used for ${names}: ${first.why}`);
  }
  if (!lock && taken.some(({ kind }) => kind === 'dates'))
    warn(`The package index gives no dates, so today's versions are used in place of those of ${day}.`);
  for (const { names, why } of dropped) warn(`${names} could not be installed, and is left out: ${why}`);
}
