import { inspect, stripVTControlCharacters } from 'node:util';
import type { Ending, Failure } from '../protocol/messages.js';

const MAX_MESSAGE = 2000;
const MAX_FRAMES = 6;

export const PASSED: Ending = { outcome: 'passed', failure: null };

export function skipped(message = 'the test is skipped', type = 'Skipped'): Ending {
  return { outcome: 'skipped', failure: { type, message, stack: '' } };
}

export function failed(error: unknown, outcome: 'failed' | 'error' = 'failed'): Ending {
  return { outcome, failure: describeFailure(error) };
}

/** Anything may be thrown, and an error may be a copy or come from another realm. */
export function describeFailure(thrown: unknown): Failure {
  try {
    const { name, message, stack, matcherResult } = Object(thrown) as Record<string, unknown>;
    const text =
      typeof message === 'string' ? message : typeof thrown === 'string' ? thrown : inspect(thrown);
    const frames = String(stack)
      .split('\n')
      .filter((line) => /^\s+at /.test(line) && !/node_modules\/|node:|\/probe\/|<anonymous>\)$/.test(line));
    return {
      type: matcherResult ? 'AssertionError' : typeof name === 'string' && name ? name : 'Error',
      message: stripVTControlCharacters(text.slice(0, 10 * MAX_MESSAGE)).slice(0, MAX_MESSAGE),
      stack: stripVTControlCharacters(frames.slice(0, MAX_FRAMES).join('\n')),
    };
  } catch {
    return { type: 'Error', message: 'it threw a value that cannot be shown', stack: '' };
  }
}
