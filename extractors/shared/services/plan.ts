import type { Service, StoredSettings } from '../../../dataset/schema/environment.js';

/** The time limits of a set-up command. One from CI may wait for something that never comes, so it gets less. */
const DETECTED_SECONDS = 120;
const OVERRIDE_SECONDS = 600;

/** What a workspace needs around its tests. It is written as `plan.json` for a `ServiceControl`. */
export interface ServicePlan {
  services: readonly Service[];
  /** The folders that hold the servers' programs, where they are known. */
  programs: Partial<Record<Service['name'], string>>;
  setup: readonly string[];
  /** Whether a command that fails ends the set-up. */
  strict: boolean;
  command_seconds: number;
  cwd: string;
  /** Whether to commit the workspace, less the `untracked` files, to a new repository. */
  git: boolean;
  untracked: readonly string[];
}

/** `cwd` is the folder of the workspace in which set-up commands start. */
export function planServices(
  { services = [], setup = [], overrides }: StoredSettings,
  cwd: string,
): ServicePlan {
  return {
    services,
    programs: {},
    setup: overrides.setup ?? setup,
    strict: overrides.setup !== undefined,
    command_seconds: overrides.setup ? Math.max(OVERRIDE_SECONDS, overrides.timeout ?? 0) : DETECTED_SECONDS,
    cwd,
    git: false,
    untracked: [],
  };
}

export function isEmptyPlan({ services, setup, git }: ServicePlan): boolean {
  return services.length === 0 && setup.length === 0 && !git;
}

/** Leads a client that is given no address to PostgreSQL, whose usual socket folder may be read-only. */
export function clientVariables({ services = [] }: StoredSettings): Record<string, string> {
  const port = services.find(({ name }) => name === 'postgresql')?.port;
  return port === undefined ? {} : { PGHOST: '/tmp', PGPORT: String(port), PGUSER: 'postgres' };
}
