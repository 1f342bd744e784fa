import { requirementName, withoutVersion } from '../dependencies/requirement.js';
import type { InstallFailure } from './diagnose.js';

/** What one try asks of the installer. */
export interface InstallPlan {
  requirements: readonly string[];
  /** From the project's lock file and constraint files. */
  pins: readonly string[];
  /** No release is newer than this day. */
  day: string | undefined;
  /** Packages that have a later day of their own. */
  laterDays: Readonly<Record<string, string>>;
  without: readonly string[];
}

export interface InstallFallback {
  plan: InstallPlan;
  kind: 'versions' | 'dates' | 'package';
  /** The packages that it affects; none means all. */
  names: string[];
}

export interface FallbackLimits {
  /** The day by which packages had wheels for this Python. */
  wheelsDay: string;
  canDoWithout(name: string, failure: InstallFailure): boolean;
}

export const ANY_DAY = '2999-12-31';

/** The least that can be given up after a failed try, if anything can. */
export function nextFallback(
  plan: InstallPlan,
  failure: InstallFailure,
  limits: FallbackLimits,
): InstallFallback | undefined {
  if (failure.kind === 'other') return undefined;
  const undated: InstallFallback | undefined = plan.day
    ? { plan: { ...plan, day: undefined }, kind: 'dates', names: [] }
    : undefined;
  if (failure.kind === 'no-dates') return undated;
  if (failure.kind === 'build')
    return newer(plan, failure.names.slice(0, 1), limits) ?? leaveOut(plan, failure, limits);
  const unpinned: InstallFallback = { plan: { ...plan, pins: [] }, kind: 'versions', names: [] };
  return (
    newer(plan, failure.names, limits) ??
    leaveOut(plan, failure, limits) ??
    (plan.pins.length > 0 && failure.names.length === 0 ? unpinned : undefined)
  );
}

/** In steps, since the newest release is the least likely to work with the old ones around it. */
function newer(
  plan: InstallPlan,
  names: readonly string[],
  { wheelsDay }: FallbackLimits,
): InstallFallback | undefined {
  const isPin = (text: string): boolean => /^[^;@]*==/.test(text);
  const dayOf = (name: string): string => (plan.day ? (plan.laterDays[name] ?? plan.day) : ANY_DAY);
  const among = (texts: readonly string[]): string[] =>
    names.filter((name) => texts.some((text) => requirementName(text) === name));
  const moved = (chosen: string[], day: string): InstallPlan['laterDays'] => ({
    ...plan.laterDays,
    ...Object.fromEntries(chosen.filter((name) => dayOf(name) < day).map((name) => [name, day])),
  });

  const locked = among(plan.pins);
  const [exact] = among(plan.requirements.filter(isPin));
  const early = names.filter((name) => dayOf(name) < wheelsDay);
  const dated = names.filter((name) => dayOf(name) < ANY_DAY);
  const changed = (chosen: string[], change: Partial<InstallPlan>): InstallFallback => ({
    plan: { ...plan, ...change },
    kind: 'versions',
    names: chosen,
  });
  if (locked.length > 0) {
    const pins = plan.pins.filter((pin) => !locked.includes(requirementName(pin)));
    return changed(locked, { pins, laterDays: moved(locked, wheelsDay) });
  }
  if (exact) {
    const requirements = plan.requirements.map((text) =>
      requirementName(text) === exact && isPin(text) ? withoutVersion(text) : text,
    );
    return changed([exact], { requirements, laterDays: moved([exact], wheelsDay) });
  }
  if (early.length > 0) return changed(early, { laterDays: moved(early, wheelsDay) });
  return dated.length > 0 ? changed(dated, { laterDays: moved(dated, ANY_DAY) }) : undefined;
}

function leaveOut(
  plan: InstallPlan,
  failure: InstallFailure,
  limits: FallbackLimits,
): InstallFallback | undefined {
  const asked = plan.requirements.map(requirementName);
  const name = failure.names.find((each) => asked.includes(each) && limits.canDoWithout(each, failure));
  if (name === undefined) return undefined;
  const requirements = plan.requirements.filter((text) => requirementName(text) !== name);
  return { plan: { ...plan, requirements }, kind: 'package', names: [name] };
}
