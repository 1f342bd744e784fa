import { requirementName, withoutVersion } from '../dependencies/requirement.js';
import type { InstallFailure } from './diagnose.js';

/** What one attempt asks of the installer. */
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

/** A looser plan to try after a failure. */
export interface InstallFallback {
  plan: InstallPlan;
  /** What it gives up. */
  kind: 'versions' | 'dates' | 'package';
  /** The packages that it affects; none means all. */
  names: string[];
}

interface FallbackLimits {
  /** The day by which packages had wheels for this Python. */
  wheelsDay: string;
  canDoWithout(name: string, failure: InstallFailure): boolean;
}

const ANY_DAY = '2999-12-31';

/** The fallback that gives up least, if there is one. */
export function nextFallback(
  plan: InstallPlan,
  failure: InstallFailure,
  limits: FallbackLimits,
): InstallFallback | undefined {
  if (failure.kind === 'other') return undefined;
  if (failure.kind === 'no-dates')
    return plan.day ? { plan: { ...plan, day: undefined }, kind: 'dates', names: [] } : undefined;
  if (failure.kind === 'build')
    return newer(plan, failure.names.slice(0, 1), limits) ?? leaveOut(plan, failure, limits);
  if (failure.names.length > 0) return newer(plan, failure.names, limits) ?? leaveOut(plan, failure, limits);
  return plan.pins.length > 0 ? { plan: { ...plan, pins: [] }, kind: 'versions', names: [] } : undefined;
}

/** Allows newer releases step by step, since the newest is the least likely to work with old packages. */
function newer(
  plan: InstallPlan,
  names: readonly string[],
  { wheelsDay }: FallbackLimits,
): InstallFallback | undefined {
  const isPin = (text: string): boolean => /^[^;@]*==/.test(text);
  const dayOf = (name: string): string => (plan.day ? (plan.laterDays[name] ?? plan.day) : ANY_DAY);
  const among = (texts: readonly string[]): string[] =>
    names.filter((name) => texts.some((text) => requirementName(text) === name));
  const moved = (chosen: string[], day: string, change?: Partial<InstallPlan>): InstallFallback => {
    const later = chosen.filter((name) => dayOf(name) < day).map((name) => [name, day]);
    const laterDays = { ...plan.laterDays, ...Object.fromEntries(later) };
    return { plan: { ...plan, ...change, laterDays }, kind: 'versions', names: chosen };
  };

  const locked = among(plan.pins);
  const [exact] = among(plan.requirements.filter(isPin));
  const early = names.filter((name) => dayOf(name) < wheelsDay);
  const dated = names.filter((name) => dayOf(name) < ANY_DAY);
  if (locked.length > 0) {
    const pins = plan.pins.filter((pin) => !locked.includes(requirementName(pin)));
    return moved(locked, wheelsDay, { pins });
  }
  if (exact) {
    const requirements = plan.requirements.map((text) =>
      requirementName(text) === exact && isPin(text) ? withoutVersion(text) : text,
    );
    return moved([exact], wheelsDay, { requirements });
  }
  if (early.length > 0) return moved(early, wheelsDay);
  return dated.length > 0 ? moved(dated, ANY_DAY) : undefined;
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
