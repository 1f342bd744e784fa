import { describe, expect, it } from 'vitest';
import { payslip, type Rates } from '../src/index.js';
import { rotaOf } from './team.js';

const rates: Rates = { hourly: { Bar: 1200, Door: 1000 } };

describe('payslip', () => {
  it('pays each role at its own rate', () => {
    const rota = rotaOf(['Bar', '03 10:00', '03 12:00', 'Ada'], ['Door', '04 10:00', '04 10:30', 'Ada']);
    expect(payslip(rota, 'Ada', rates)).toEqual({ minutes: 150, nightMinutes: 0, cents: 2900 });
  });

  it('pays a quarter more at night', () => {
    const rota = rotaOf(['Door', '03 21:00', '04 02:00', 'Ben']);
    expect(payslip(rota, 'Ben', rates)).toEqual({ minutes: 300, nightMinutes: 240, cents: 6000 });
  });

  it('counts the early morning as night', () => {
    const rota = rotaOf(['Door', '03 05:00', '03 07:00', 'Ben']);
    expect(payslip(rota, 'Ben', { ...rates, nightPremium: 100 }).cents).toBe(3000);
  });

  it('rounds only the total', () => {
    const rota = rotaOf(['Door', '03 10:00', '03 10:01', 'Cy'], ['Door', '04 10:00', '04 10:01', 'Cy']);
    expect(payslip(rota, 'Cy', rates).cents).toBe(33);
  });

  it('needs a rate for every role', () => {
    const rota = rotaOf(['Kitchen', '03 10:00', '03 12:00', 'Cy']);
    expect(() => payslip(rota, 'Cy', rates)).toThrow('There is no rate for Kitchen');
  });
});
