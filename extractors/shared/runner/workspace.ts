import type { StoredSettings } from '../../../dataset/schema/environment.js';

/** The folder of a sandbox that holds the project. */
export const WORKSPACE_FOLDER = 'workspace';

/** The variables that the project and the user ask for. */
export function projectVariables({ variables, overrides }: StoredSettings): Record<string, string> {
  return { ...variables, ...overrides.env, ...Object.fromEntries(passedOn(overrides.pass_env)) };
}

/** Rewrites a run's output so that it can be stored: no secret, and a label in place of each of `paths`. */
export function scrubber(settings: StoredSettings, paths: Record<string, string>): (text: string) => string {
  const secrets = passedOn(settings.overrides.pass_env).map(([name, value]) => [`<${name}>`, value] as const);
  const replacements = [...secrets, ...Object.entries(paths)].filter(([, value]) => value !== '');
  return (text) => replacements.reduce((rest, [label, value]) => rest.replaceAll(value, label), text);
}

function passedOn(names: readonly string[] = []): [name: string, value: string][] {
  return names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]]));
}
