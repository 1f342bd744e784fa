import { RotaError } from './errors.js';
import { parseTime, type Time } from './time.js';

export interface Shift {
  readonly id: number;
  readonly role: string;
  readonly start: Time;
  readonly end: Time;
  /** Nobody, while the shift is open. */
  worker?: string;
}

/** A team and its shifts. */
export class Rota {
  readonly workers: readonly string[];
  readonly #shifts: Shift[] = [];

  constructor(workers: readonly string[]) {
    this.workers = [...new Set(workers)];
  }

  /** In the order in which they start. */
  get shifts(): Shift[] {
    return [...this.#shifts].sort((a, b) => a.start - b.start);
  }

  /** Adds an open shift. */
  add(role: string, from: string, to: string): Shift {
    const [start, end] = [parseTime(from), parseTime(to)];
    if (end <= start) throw new RotaError('A shift must end after it starts');
    const shift = { id: this.#shifts.length + 1, role, start, end };
    this.#shifts.push(shift);
    return shift;
  }

  /** Gives a shift to a worker who is free at the time. */
  assign(shift: Shift, worker: string): void {
    const clash = this.shiftsOf(worker).find(
      (other) => other !== shift && other.start < shift.end && shift.start < other.end,
    );
    if (clash) throw new RotaError(`${worker} is already on ${clash.role}`);
    shift.worker = worker;
  }

  shiftsOf(worker: string): Shift[] {
    if (!this.workers.includes(worker)) throw new RotaError(`${worker} is not in the team`);
    return this.shifts.filter((shift) => shift.worker === worker);
  }
}
