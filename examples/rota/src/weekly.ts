import { RotaError } from './errors.js';
import type { Rota, Shift } from './rota.js';
import { DAY, formatTime, parseTime } from './time.js';
import { parseWeekdays, weekdayOf } from './weekdays.js';

const PATTERN = /^(\S+) (\d\d:\d\d)-(\d\d:\d\d)$/;

/**
 * Adds an open shift on each day that fits a pattern, from the day `first` to the day `last`, both included.
 *
 * @param pattern - Days and hours, as in `Mon,Fri-Sun 17:00-23:00`. A range of days may run over the weekend.
 *   A shift whose end is not later than its start ends on the next day.
 * @returns The new shifts.
 * @throws {RotaError} If the pattern cannot be read.
 */
export function addWeekly(rota: Rota, role: string, pattern: string, first: string, last: string): Shift[] {
  const match = PATTERN.exec(pattern);
  if (!match) throw new RotaError(`"${pattern}" is not a weekly pattern`);
  const [, names, from, to] = match;
  const weekdays = parseWeekdays(names);

  const added: Shift[] = [];
  for (let day = parseTime(`${first} 00:00`); day <= parseTime(`${last} 00:00`); day += DAY) {
    if (!weekdays.has(weekdayOf(day))) continue;
    const endDay = to > from ? day : day + DAY;
    added.push(rota.add(role, at(day, from), at(endDay, to)));
  }
  return added;
}

function at(day: number, clock: string): string {
  return `${formatTime(day).slice(0, 10)} ${clock}`;
}
