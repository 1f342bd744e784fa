import { RotaError } from './errors.js';

/** Minutes since the start of 1970. */
export type Time = number;

export const HOUR = 60;
export const DAY = 24 * HOUR;

/** Reads a time such as `2024-05-03 17:00`. */
export function parseTime(text: string): Time {
  const time = Date.parse(`${text.replace(' ', 'T')}:00Z`) / 60_000;
  if (Number.isNaN(time) || formatTime(time) !== text) throw new RotaError(`"${text}" is not a time`);
  return time;
}

export function formatTime(time: Time): string {
  return new Date(time * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}
