export function number(value: number): string {
  return value.toLocaleString('en-US');
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function percent(share: number | null): string {
  return share === null ? '–' : `${Math.round(share * 100)}%`;
}

/** Only a resolved attempt has 1, so nothing is rounded up to it. */
export function showReward(reward: number | null): string {
  return reward === null ? '–' : (reward < 1 ? Math.min(reward, 0.99) : reward).toFixed(2);
}

/** Any JSON value, as a person would write it. */
export function plain(value: unknown): string {
  if (Array.isArray(value)) return value.map(plain).join(', ') || 'none';
  if (value === null || value === undefined) return '–';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
