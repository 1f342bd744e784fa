import type { CiConventions } from '../../../shared/ci/conventions.js';
import type { Variables } from '../../../shared/ci/job.js';
import { type ProjectFolder, readText } from '../../../shared/config/files.js';
import { isCodePath } from '../../settings/test-files.js';
import { expandCommand } from './commands.js';
import { readRunnerCall } from './runners.js';

export const nodeCi: CiConventions = {
  name: 'node',
  matrixKey: /^node/i,
  testCommands: ['npm test'],
  expand: expandCommand,
  isTest: ({ words }) => readRunnerCall(words) !== undefined,
  // A build is repeated for each run, so it is found apart from the set-up.
  setupCommand: () => undefined,
  toolVariable: /^(NPM_|YARN_|PNPM_|COREPACK_|HUSKY|TURBO_|NX_|NYC_|NODE$)/i,
  requiredVariables,
  settingsFile: /(^|\/)(config|settings|database|db|knexfile)\.[cm]?[jt]s$/,
  databaseUser: /\buser(?:name)?: *["']([\w-]+)["']/g,
};

/** Those of the example variables that the code reads with no default. */
function requiredVariables({ tree, files }: ProjectFolder, examples: Variables): Variables {
  if (Object.keys(examples).length === 0) return {};
  const code = files.flatMap((path) => (isCodePath(path) ? (readText(tree, path) ?? []) : [])).join('\n');
  const read = new Set(
    [...code.matchAll(/\bprocess\.env\.(\w+)\b(?!\s*(\|\||\?\?|=[^=]))/g)].map(([, name]) => name),
  );
  return Object.fromEntries(
    Object.entries(examples).filter(([name, value]) => value !== '' && read.has(name)),
  );
}
