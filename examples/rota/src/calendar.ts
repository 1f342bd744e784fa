import { contentLines } from './content-lines.js';
import type { Rota, Shift } from './rota.js';
import { formatTime, type Time } from './time.js';

/**
 * Writes shifts as an iCalendar file, with one event each. Lines end in CRLF, and are folded at 75 characters.
 * In a text, a backslash, a comma, a semicolon and a line break are escaped.
 *
 * @param worker - Whose shifts to write. Without one, all are written, and each summary also says who is on.
 */
export function toCalendar(rota: Rota, worker?: string): string {
  const shifts = worker === undefined ? rota.shifts : rota.shiftsOf(worker);
  return contentLines([
    ['BEGIN', 'VCALENDAR'],
    ['VERSION', '2.0'],
    ...shifts.flatMap((shift) => eventOf(shift, worker === undefined)),
    ['END', 'VCALENDAR'],
  ]);
}

function eventOf(shift: Shift, namesWorker: boolean): [string, string][] {
  const summary = namesWorker ? `${shift.role} (${shift.worker ?? 'open'})` : shift.role;
  return [
    ['BEGIN', 'VEVENT'],
    ['UID', `shift-${shift.id}`],
    ['DTSTART', stamp(shift.start)],
    ['DTEND', stamp(shift.end)],
    ['SUMMARY', summary],
    ['END', 'VEVENT'],
  ];
}

const stamp = (time: Time): string => `${formatTime(time).replace(/[-:]/g, '').replace(' ', 'T')}00`;
