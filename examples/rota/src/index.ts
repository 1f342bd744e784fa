export { toCalendar } from './calendar.js';
export { RotaError } from './errors.js';
export { type FillOptions, fill } from './filling.js';
export { type Payslip, payslip, type Rates } from './pay.js';
export { Rota, type Shift } from './rota.js';
export * from './swaps.js';
export { formatTime, parseTime } from './time.js';
export { addWeekly } from './weekly.js';
