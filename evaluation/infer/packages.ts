import type { Runtime } from '../../runtime/runtime.js';
import type { InferOptions } from './options.js';

/** The same runtime, whose images also hold what an agent needs. Every preset expects git. */
export function withAgentPackages(runtime: Runtime, { agent, apt = [] }: InferOptions): Runtime {
  return {
    kind: runtime.kind,
    identity: runtime.identity,
    notIsolated: runtime.notIsolated,
    trialInstall: (install) => runtime.trialInstall(install),
    close: () => runtime.close(),
    provide(key, install) {
      const { packages, fallbackPackages } = install.platform;
      const platform = {
        ...install.platform,
        packages: [...packages, ...apt],
        fallbackPackages: { ...(agent && { git: ['git'] }), ...fallbackPackages },
      };
      return runtime.provide(key, { ...install, platform });
    },
  };
}
