import { RotaError } from './errors.js';
import type { Rota, Shift } from './rota.js';

/** Asks a manager whether a worker may take a shift over. */
export type Approver = (shift: Shift, taker: string) => boolean | Promise<boolean>;

/** Where workers offer the shifts that they cannot do, for others to take. */
export class SwapBoard {
  readonly #rota: Rota;
  readonly #approve: Approver;
  readonly #offered = new Set<Shift>();

  /** @param approve - Without it, every swap is approved. */
  constructor(rota: Rota, approve: Approver = () => true) {
    this.#rota = rota;
    this.#approve = approve;
  }

  /** The shifts on offer, in the order in which they start. */
  get offers(): Shift[] {
    return this.#rota.shifts.filter((shift) => this.#offered.has(shift));
  }

  /**
   * Puts a shift on the board. It stays its worker's until another takes it.
   *
   * @throws {RotaError} If the shift is open.
   */
  offer(shift: Shift): void {
    if (shift.worker === undefined) throw new RotaError('An open shift cannot be offered');
    this.#offered.add(shift);
  }

  /**
   * Moves an offered shift to `taker`, once that is approved. If the swap fails, the offer stays.
   *
   * @returns Whether it was approved.
   * @throws {RotaError} If the shift is not on offer, or the taker is not free.
   */
  async take(shift: Shift, taker: string): Promise<boolean> {
    this.#checkOffered(shift);
    if (!(await this.#approve(shift, taker))) return false;
    // Another worker may have been approved in the meantime.
    this.#checkOffered(shift);
    this.#rota.assign(shift, taker);
    this.#offered.delete(shift);
    return true;
  }

  #checkOffered(shift: Shift): void {
    if (!this.#offered.has(shift)) throw new RotaError(`Shift ${shift.id} is not on offer`);
  }
}
