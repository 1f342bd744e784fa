import { describe, expect, it } from 'vitest';
import { fill, Rota } from '../src/index.js';
import { rotaOf } from './team.js';

const workersOf = (rota: Rota) => rota.shifts.map((shift) => shift.worker);

function afterClosing(start: string): Rota {
  const rota = new Rota(['Ada']);
  rota.add('Bar', '2024-05-03 17:00', '2024-05-03 23:00');
  rota.add('Kitchen', `2024-05-04 ${start}`, '2024-05-04 14:00');
  return rota;
}

describe('fill', () => {
  it('takes workers in turn while their hours are equal', () => {
    const rota = rotaOf(['Bar', '03 17:00', '03 23:00'], ['Bar', '04 17:00', '04 23:00']);
    expect(fill(rota)).toEqual([]);
    expect(workersOf(rota)).toEqual(['Ada', 'Ben']);
  });

  it('counts the shifts that are taken already, and leaves them alone', () => {
    const rota = rotaOf(
      ['Bar', '01 10:00', '01 18:00', 'Ada'],
      ['Bar', '02 10:00', '02 12:00', 'Ben'],
      ['Bar', '03 10:00', '03 14:00', 'Cy'],
      ['Bar', '05 10:00', '05 14:00'],
    );
    fill(rota);
    expect(workersOf(rota)).toEqual(['Ada', 'Ben', 'Cy', 'Ben']);
  });

  it('returns the shifts that would take a worker over the most hours', () => {
    const rota = rotaOf(['Bar', '03 10:00', '03 16:00'], ['Door', '04 10:00', '04 17:00']);
    expect(fill(rota, { maxHours: 6 }).map((shift) => shift.role)).toEqual(['Door']);
  });

  describe('rest', () => {
    it('lasts eleven hours', () => {
      expect(fill(afterClosing('10:00'))).toHaveLength(0);
      expect(fill(afterClosing('09:59'))).toHaveLength(1);
    });

    it('can be made shorter', () => {
      expect(fill(afterClosing('07:00'), { restHours: 8 })).toHaveLength(0);
    });
  });
});
