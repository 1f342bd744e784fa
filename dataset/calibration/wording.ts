import type { Tally } from './measure.js';
import type { Setup } from './record.js';

// The command line and the report's page say these alike. Both load this, so it imports only types.

export function describeTally({ resolved, attempts }: Tally): string {
  return `${resolved} of ${attempts}`;
}

export function describeSolver({ agent, model }: Setup): string {
  return [agent, model].filter(Boolean).join(', ') || 'unnamed';
}

export function describeGiven({ spec, oracle, visible_tests, interface: signatures }: Setup): string {
  const given = [
    spec,
    oracle ? 'oracle' : 'no oracle',
    !signatures && 'no signatures',
    visible_tests && `${visible_tests} tests visible`,
  ];
  return given.filter(Boolean).join(', ');
}
