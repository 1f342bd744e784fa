import { packagePath } from '../../../base/locations.js';
import type { Service } from '../../../dataset/schema/environment.js';
import { readTree } from '../../../tree/disk.js';
import { type Tree, textFile } from '../../../tree/tree.js';
import type { PythonSettings } from '../settings/schema.js';

/** A step of CI may wait for something that never comes. The user knows theirs, which get longer. */
const LEARNT_SECONDS = 120;
const OWN_SECONDS = 600;

/** What a workspace needs around its tests. `control/service_plan.py` reads it. */
export interface Plan {
  services: readonly Service[];
  programs: Partial<Record<Service['name'], string>>;
  setup: readonly string[];
  strict: boolean;
  command_seconds: number;
  cwd: string;
  git: boolean;
  untracked: readonly string[];
}

export function planOf({ services = [], setup = [], overrides, pytest }: PythonSettings): Plan {
  return {
    services,
    programs: {},
    setup: overrides.setup ?? setup,
    strict: overrides.setup !== undefined,
    command_seconds: overrides.setup ? Math.max(OWN_SECONDS, overrides.timeout ?? 0) : LEARNT_SECONDS,
    cwd: pytest.cwd,
    git: false,
    untracked: [],
  };
}

export function isEmpty({ services, setup, git }: Plan): boolean {
  return services.length === 0 && setup.length === 0 && !git;
}

let shipped: Promise<Tree> | undefined;

/** The program that carries a plan out. */
export function controlFiles(): Promise<Tree> {
  shipped ??= readTree(packagePath('extractors/python/services/control')).then(
    (files) => new Map([...files].filter(([path]) => path.endsWith('.py'))),
  );
  return shipped;
}

/** A folder with a plan and that program. */
export async function planFiles(plan: Plan): Promise<Tree> {
  return new Map([...(await controlFiles()), ['plan.json', textFile(JSON.stringify(plan))]]);
}

/** So that a client which is given no address finds the server. Its usual socket folder may be read-only. */
export function clientVariables({ services = [] }: PythonSettings): Record<string, string> {
  const port = services.find(({ name }) => name === 'postgresql')?.port;
  return port === undefined ? {} : { PGHOST: '/tmp', PGPORT: String(port), PGUSER: 'postgres' };
}
