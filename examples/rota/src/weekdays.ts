import { RotaError } from './errors.js';
import { DAY, type Time } from './time.js';

const NAMES = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

/** From 0 for Monday. */
export function weekdayOf(time: Time): number {
  // 1970 began on a Thursday.
  return (Math.floor(time / DAY) + 3) % 7;
}

/** Reads a list such as `Mon,Fri-Sun`. */
export function parseWeekdays(text: string): Set<number> {
  const days = new Set<number>();
  for (const part of text.split(',')) {
    const [first, last = first] = part.split('-').map(parseWeekday);
    for (let day = first; day !== last; day = (day + 1) % 7) days.add(day);
    days.add(last);
  }
  return days;
}

function parseWeekday(name: string): number {
  const day = NAMES.indexOf(name.toLowerCase());
  if (day < 0) throw new RotaError(`"${name}" is not a day of the week`);
  return day;
}
