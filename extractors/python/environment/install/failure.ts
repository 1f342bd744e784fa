import { stripVTControlCharacters } from 'node:util';
import type { CommandResult } from '../../../../runtime/runtime.js';

const MAX_LENGTH = 300;

/** Most telling first. Installers end with advice that fits any failure, so the last line seldom helps. */
const TELLING = [
  /^(?!.*(CalledProcessError|BackendUnavailable))[\w.]*(Error|Exception|Invalid\w+): \S/,
  /fatal error: |^error: (command|Multiple top-level)/,
  /\bBecause .+/,
  /^ERROR: (Cannot install|No matching distribution|Invalid requirement|Package .* requires)/,
  /^(error|fatal): (?!subprocess-exited|metadata-generation|Failed to (build|prepare))/i,
];

/** The one line of an installer's output that says what went wrong. */
export function usefulLine(result: CommandResult): string {
  if (result.status === 'timed-out')
    return `it did not end within ${Math.round(result.seconds / 60)} minutes`;
  const lines = stripVTControlCharacters(result.output)
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^[\s×│├╰─▶>]+|^\s*(Caused by|cause):\s*/g, '').trim())
    .filter((line) => line !== '' && !/^(hint|note|help):/i.test(line));
  const telling = TELLING.map((pattern) => lines.findLast((line) => pattern.test(line))).find(Boolean);
  return telling ?? lines.at(-1) ?? `it ended with status ${result.exitCode} and no output`;
}

export function shorten(line: string): string {
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
}

/** Takes out what may be a credential: the user and query of every URL, and the given values. */
export function redact(text: string, secrets: readonly string[] = []): string {
  const withoutUrls = text
    .replace(/(:\/\/)(?!git@)[^\s/]*@/g, '$1')
    .replace(/(https?:\/\/[^\s?]+)\?[^\s#]*/g, '$1');
  return secrets
    .filter((secret) => secret.length >= 4)
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), withoutUrls);
}

/** The passwords and tokens among package settings. */
export function secretsIn(env: Readonly<Record<string, string>>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    name.endsWith('_PASSWORD')
      ? [value]
      : [...value.matchAll(/:\/\/(?:[^\s/:]*:)?([^\s/]+)@/g)].map(([, secret = '']) => secret),
  );
}
