import { describe, expect, it } from 'vitest';
import { addWeekly, formatTime, RotaError } from '../src/index.js';
import { rotaOf } from './team.js';

// 6 May 2024 was a Monday.
const week = (pattern: string) => addWeekly(rotaOf(), 'Bar', pattern, '2024-05-06', '2024-05-12');
const daysOf = (pattern: string) => week(pattern).map(({ start }) => Number(formatTime(start).slice(8, 10)));

describe('addWeekly', () => {
  it('includes the first day and the last', () => {
    const rota = rotaOf();
    addWeekly(rota, 'Bar', 'Fri 17:00-23:00', '2024-05-03', '2024-05-10');
    expect(rota.shifts.map(({ start }) => formatTime(start))).toEqual([
      '2024-05-03 17:00',
      '2024-05-10 17:00',
    ]);
  });

  it('reads lists and ranges of days in any case', () => {
    expect(daysOf('mon,WED-Fri 09:00-17:00')).toEqual([6, 8, 9, 10]);
  });

  it('lets a range run over the weekend', () => {
    expect(daysOf('Sat-Mon 09:00-17:00')).toEqual([6, 11, 12]);
  });

  it('ends a night shift on the next day', () => {
    expect(formatTime(week('Sun 22:00-06:00')[0].end)).toBe('2024-05-13 06:00');
  });

  it.each(['Fri', 'Fri 5-11', 'Fry 17:00-23:00'])('refuses the pattern "%s"', (pattern) => {
    expect(() => week(pattern)).toThrow(RotaError);
  });
});
