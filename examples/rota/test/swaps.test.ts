import { beforeEach, describe, expect, it, vi } from 'vitest';
import { type Rota, RotaError, type Shift, SwapBoard } from '../src/index.js';
import { rotaOf } from './team.js';

describe('SwapBoard', () => {
  let rota: Rota;
  let bar: Shift;
  let door: Shift;

  beforeEach(() => {
    rota = rotaOf(['Bar', '03 17:00', '03 23:00', 'Ada'], ['Door', '03 19:00', '04 01:00', 'Ben']);
    [bar, door] = rota.shifts;
  });

  it('lists offers by their start', () => {
    const board = new SwapBoard(rota);
    board.offer(door);
    board.offer(bar);
    expect(board.offers).toEqual([bar, door]);
  });

  it('takes no offer of an open shift', () => {
    const open = rota.add('Kitchen', '2024-05-05 10:00', '2024-05-05 14:00');
    expect(() => new SwapBoard(rota).offer(open)).toThrow(RotaError);
  });

  it('moves a shift to the worker who takes it', async () => {
    const board = new SwapBoard(rota);
    board.offer(bar);
    await expect(board.take(bar, 'Cy')).resolves.toBe(true);
    expect([bar.worker, board.offers]).toEqual(['Cy', []]);
  });

  it('keeps the offer when the manager says no', async () => {
    const approve = vi.fn(async () => false);
    const board = new SwapBoard(rota, approve);
    board.offer(bar);
    await expect(board.take(bar, 'Cy')).resolves.toBe(false);
    expect(approve).toHaveBeenCalledWith(bar, 'Cy');
    expect([bar.worker, board.offers]).toEqual(['Ada', [bar]]);
  });

  it('gives a shift to only one of two who ask at once', async () => {
    const board = new SwapBoard(rota);
    board.offer(bar);
    const [first, second] = [board.take(bar, 'Cy'), board.take(bar, 'Ada')];
    await expect(second).rejects.toThrow('Shift 1 is not on offer');
    await expect(first).resolves.toBe(true);
  });
});
