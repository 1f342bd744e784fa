import { describe, expect, it } from 'vitest';
import { toCalendar } from '../src/calendar.js';
import { rotaOf } from './team.js';

const friday = () => rotaOf(['Bar', '03 17:00', '03 23:00', 'Ada'], ['Door', '03 19:00', '04 01:00']);
const summaries = (calendar: string) => calendar.match(/(?<=^SUMMARY:).*/gm);

describe('toCalendar', () => {
  it("writes a worker's own shifts as events", () => {
    expect(toCalendar(friday(), 'Ada').split('\r\n')).toEqual([
      'BEGIN:VCALENDAR',
      'VERSION:2.0',
      'BEGIN:VEVENT',
      'UID:shift-1',
      'DTSTART:20240503T170000',
      'DTEND:20240503T230000',
      'SUMMARY:Bar',
      'END:VEVENT',
      'END:VCALENDAR',
      '',
    ]);
  });

  it("says who is on in the whole team's calendar", () => {
    expect(summaries(toCalendar(friday()))).toEqual(['Bar (Ada)', 'Door (open)']);
  });

  it('escapes the marks that have a meaning', () => {
    const rota = rotaOf(['Bar, upstairs;\nlate', '03 17:00', '03 23:00', 'Cy']);
    expect(summaries(toCalendar(rota, 'Cy'))).toEqual(['Bar\\, upstairs\\;\\nlate']);
  });

  it('folds long lines, and starts each further one with a space', () => {
    const lines = toCalendar(rotaOf(['x'.repeat(150), '03 17:00', '03 23:00', 'Cy']), 'Cy').split('\r\n');
    expect(lines.filter((line) => line.includes('x')).map((line) => line.length)).toEqual([75, 75, 10]);
    expect(lines).toContain(` ${'x'.repeat(9)}`);
  });
});
