import { RotaError } from './errors.js';
import type { Rota, Shift } from './rota.js';
import { DAY, HOUR } from './time.js';

export interface Rates {
  /** Cents an hour, by role. */
  hourly: Record<string, number>;
  /** What night work earns on top, in percent. */
  nightPremium?: number;
}

export interface Payslip {
  minutes: number;
  nightMinutes: number;
  cents: number;
}

const NIGHT_STARTS = 22 * HOUR;
const NIGHT_LASTS = 8 * HOUR;

/**
 * Works out a worker's wages for the whole rota. The night runs from 22:00 to 06:00, and earns 25% more unless
 * the rates say otherwise. Only the total is rounded, to the nearest cent.
 *
 * @throws {RotaError} If one of the worker's roles has no rate.
 */
export function payslip(rota: Rota, worker: string, rates: Rates): Payslip {
  const slip = { minutes: 0, nightMinutes: 0, cents: 0 };
  for (const shift of rota.shiftsOf(worker)) {
    const minutes = shift.end - shift.start;
    const atNight = nightMinutesOf(shift);
    const premium = (atNight * (rates.nightPremium ?? 25)) / 100;
    slip.minutes += minutes;
    slip.nightMinutes += atNight;
    slip.cents += ((minutes + premium) * rateFor(shift.role, rates)) / HOUR;
  }
  return { ...slip, cents: Math.round(slip.cents) };
}

function rateFor(role: string, { hourly }: Rates): number {
  if (!Object.hasOwn(hourly, role)) throw new RotaError(`There is no rate for ${role}`);
  return hourly[role];
}

function nightMinutesOf({ start, end }: Shift): number {
  let minutes = 0;
  // The night before may still be going on when the shift starts.
  const eve = (Math.floor(start / DAY) - 1) * DAY;
  for (let dusk = eve + NIGHT_STARTS; dusk < end; dusk += DAY) {
    minutes += Math.max(0, Math.min(end, dusk + NIGHT_LASTS) - Math.max(start, dusk));
  }
  return minutes;
}
