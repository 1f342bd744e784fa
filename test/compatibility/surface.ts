import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Argument, Command, Option } from 'commander';

// Each function gives one fact a line, so that whatever is lost shows as a missing line.

export function commandLines(command: Command, path = command.name()): string[] {
  return [
    path,
    ...command.registeredArguments.flatMap((each, index) => argumentLines(`${path} #${index + 1}`, each)),
    ...command.options.flatMap((option) => optionLines(path, option)),
    ...command.commands.flatMap((child) => commandLines(child, `${path} ${child.name()}`)),
  ];
}

function argumentLines(name: string, { required, variadic, argChoices = [] }: Argument): string[] {
  return [
    name,
    ...(required ? [`${name} is required`] : []),
    ...(variadic ? [`${name} takes several`] : []),
    ...argChoices.map((choice) => `${name} accepts ${choice}`),
  ];
}

function optionLines(path: string, option: Option): string[] {
  const { short, long, required, optional, mandatory, variadic, defaultValue, argChoices = [] } = option;
  const name = `${path} ${long}`;
  return [
    `${name}${required ? ' VALUE' : optional ? ' [VALUE]' : ''}`,
    ...(short ? [`${name} is also ${short}`] : []),
    ...(mandatory ? [`${name} is required`] : []),
    ...(variadic ? [`${name} takes several`] : []),
    ...(defaultValue === undefined ? [] : [`${name} defaults to ${JSON.stringify(defaultValue)}`]),
    ...argChoices.map((choice) => `${name} accepts ${choice}`),
  ];
}

/** The names in a built `index.d.ts`, which holds nothing but lists of exports. */
export function exportLines(declarations: string, library: Record<string, unknown>): string[] {
  return [...declarations.matchAll(/export (?:type )?\{([^}]*)\}/g)]
    .flatMap(([, list = '']) => list.match(/\w+(?=\s*(,|$))/g) ?? [])
    .map((name) => `${name in library ? typeof library[name] : 'type'} ${name}`)
    .sort();
}

/** The path of every field of a JSON value. */
export function fieldLines(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => fieldLines(item, `${path}[]`)))];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    `${path}.${key}`,
    ...fieldLines(item, `${path}.${key}`),
  ]);
}

export function releasePath(...parts: string[]): string {
  return join(import.meta.dirname, 'release', ...parts);
}

export function recordedLines(file: string): string[] {
  return readFileSync(releasePath(file), 'utf8').trimEnd().split('\n');
}

export function missingFrom(lines: readonly string[], wanted: readonly string[]): string[] {
  return wanted.filter((line) => !lines.includes(line));
}
