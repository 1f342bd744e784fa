import { describe, expect, it } from 'vitest';
import { formatTime, parseTime, RotaError } from '../src/index.js';
import { rotaOf } from './team.js';

describe('times', () => {
  it('are written as they were read', () => {
    expect(formatTime(parseTime('2024-02-29 23:59'))).toBe('2024-02-29 23:59');
  });

  it.each(['noon', '2023-02-29 10:00'])('do not include %s', (text) => {
    expect(() => parseTime(text)).toThrow(RotaError);
  });
});

describe('Rota', () => {
  it('lists shifts by their start', () => {
    const rota = rotaOf(['Bar', '04 17:00', '04 23:00'], ['Door', '03 19:00', '04 01:00']);
    expect(rota.shifts.map((shift) => shift.role)).toEqual(['Door', 'Bar']);
  });

  it('refuses a shift of no length', () => {
    expect(() => rotaOf(['Bar', '03 17:00', '03 17:00'])).toThrow('must end after it starts');
  });

  it('keeps a worker in one place at a time', () => {
    const rota = rotaOf(['Bar', '03 17:00', '03 23:00', 'Ada'], ['Door', '03 22:00', '04 01:00']);
    expect(() => rota.assign(rota.shifts[1], 'Ada')).toThrow('Ada is already on Bar');
  });

  it('knows only its own team', () => {
    expect(() => rotaOf().shiftsOf('Dee')).toThrow('Dee is not in the team');
  });
});
