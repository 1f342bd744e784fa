import { textFile } from '../../../tree/tree.js';
import type { TestLauncher } from '../../shared/runner/launcher.js';
import { PROBE_FOLDER, probeCommand } from '../sandbox/probe.js';

/** One of the probe's modules, and what it reads. */
export interface ProbeCall {
  module: string;
  input: object;
}

/** These run sessions and no tests, so they start at the workspace's root. */
const SESSION_MODULES = ['examples', 'answers'];

/** Starts a module as the tests are started, with its input in a file of the same name. `next` is read at each start. */
export function probeLauncher(tests: TestLauncher, next: ProbeCall): TestLauncher {
  return {
    ...tests,
    command(request, paths, tree) {
      const { files, cwd, env } = tests.command({ ...request, isShown: true }, paths, tree);
      return {
        env,
        files: new Map([
          ...files,
          [`${PROBE_FOLDER}/${next.module}.json`, textFile(JSON.stringify(next.input))],
        ]),
        argv: probeCommand(paths, next.module, `${paths.root}/${PROBE_FOLDER}`),
        cwd: SESSION_MODULES.includes(next.module) ? '.' : cwd,
      };
    },
  };
}
