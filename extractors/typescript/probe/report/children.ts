import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { CHILD_VARIABLES } from '../protocol/job.js';

type Variables = Record<string, string | undefined>;
type Start = (this: unknown, ...args: unknown[]) => unknown;

/** What to add to a process's variables, for it to load `preload`. */
export function withPreload(variables: Variables, preload: string): Variables {
  const options = variables.NODE_OPTIONS ?? '';
  return options.includes(preload) ? {} : { NODE_OPTIONS: `${options} ${preload}`.trim() };
}

/** A test that gives its child other variables than its own would keep the child from being traced. */
export function traceChildrenWithOwnVariables(preload: string): void {
  const added = (variables: Variables): Variables => ({
    ...Object.fromEntries(Object.values(CHILD_VARIABLES).map((name) => [name, process.env[name]])),
    ...withPreload(variables, preload),
  });
  function wrap(holder: object, name: string, change: (given: Record<string, unknown>) => unknown): void {
    const functions = holder as Record<string, Start>;
    const start = functions[name];
    functions[name] = function (...args): unknown {
      return start?.apply(
        this,
        args.map((each) => (Object(each) === each ? change(each as Record<string, unknown>) : each)),
      );
    };
  }

  // Every process that does not block starts here.
  wrap(childProcess.ChildProcess.prototype, 'spawn', (options) => {
    if (!Array.isArray(options.envPairs)) return options;
    const own: Variables = Object.fromEntries(
      options.envPairs.map((pair: string) => pair.split(/=(.*)/s, 2)),
    );
    return { ...options, envPairs: Object.entries({ ...own, ...added(own) }).map((pair) => pair.join('=')) };
  });
  for (const name of ['spawnSync', 'execSync', 'execFileSync'])
    wrap(childProcess, name, (options) => {
      const own = options.env as Variables | undefined;
      return own ? { ...options, env: { ...own, ...added(own) } } : options;
    });
  syncBuiltinESMExports();
}
