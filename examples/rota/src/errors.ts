/** A request that the rota cannot meet. */
export class RotaError extends Error {
  override name = 'RotaError';
}
