import { requirementName, withoutVersion } from '../dependencies/requirement.js';
import type { Blame } from './blame.js';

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

export interface Concession {
  plan: InstallPlan;
  kind: 'versions' | 'dates' | 'package';
  /** The packages that it affects; none means all. */
  names: string[];
}

export interface Room {
  /** The day by which packages had wheels for this Python. */
  dayOfWheels: string;
  canDoWithout(name: string, blame: Blame): boolean;
}

export const ANY_DAY = '2999-12-31';

/** The least that can be given up after a failed try, if anything can. */
export function concede(plan: InstallPlan, blame: Blame, room: Room): Concession | undefined {
  if (blame.kind === 'other') return undefined;
  const undated: Concession | undefined = plan.day
    ? { plan: { ...plan, day: undefined }, kind: 'dates', names: [] }
    : undefined;
  if (blame.kind === 'no-dates') return undated;
  if (blame.kind === 'build')
    return newer(plan, blame.names.slice(0, 1), room) ?? leaveOut(plan, blame, room);
  const unpinned: Concession = { plan: { ...plan, pins: [] }, kind: 'versions', names: [] };
  return (
    newer(plan, blame.names, room) ??
    leaveOut(plan, blame, room) ??
    (plan.pins.length > 0 && blame.names.length === 0 ? unpinned : undefined)
  );
}

/** In steps, since the newest release is the least likely to work with the old ones around it. */
function newer(plan: InstallPlan, names: readonly string[], { dayOfWheels }: Room): Concession | undefined {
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
  const early = names.filter((name) => dayOf(name) < dayOfWheels);
  const dated = names.filter((name) => dayOf(name) < ANY_DAY);
  const changed = (chosen: string[], change: Partial<InstallPlan>): Concession => ({
    plan: { ...plan, ...change },
    kind: 'versions',
    names: chosen,
  });
  if (locked.length > 0) {
    const pins = plan.pins.filter((pin) => !locked.includes(requirementName(pin)));
    return changed(locked, { pins, laterDays: moved(locked, dayOfWheels) });
  }
  if (exact) {
    const requirements = plan.requirements.map((text) =>
      requirementName(text) === exact && isPin(text) ? withoutVersion(text) : text,
    );
    return changed([exact], { requirements, laterDays: moved([exact], dayOfWheels) });
  }
  if (early.length > 0) return changed(early, { laterDays: moved(early, dayOfWheels) });
  return dated.length > 0 ? changed(dated, { laterDays: moved(dated, ANY_DAY) }) : undefined;
}

function leaveOut(plan: InstallPlan, blame: Blame, room: Room): Concession | undefined {
  const asked = plan.requirements.map(requirementName);
  const name = blame.names.find((each) => asked.includes(each) && room.canDoWithout(each, blame));
  if (name === undefined) return undefined;
  const requirements = plan.requirements.filter((text) => requirementName(text) !== name);
  return { plan: { ...plan, requirements }, kind: 'package', names: [name] };
}
