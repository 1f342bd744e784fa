import { Rota } from '../src/index.js';

type Row = [role: string, from: string, to: string, worker?: string];

/** Ada, Ben and Cy in May 2024. Times are written as `03 17:00`. */
export function rotaOf(...rows: Row[]): Rota {
  const rota = new Rota(['Ada', 'Ben', 'Cy']);
  for (const [role, from, to, worker] of rows) {
    const shift = rota.add(role, `2024-05-${from}`, `2024-05-${to}`);
    if (worker) rota.assign(shift, worker);
  }
  return rota;
}
