import { posix } from 'node:path';
import type { CiConventions } from '../../../shared/ci/conventions.js';
import { expandCommand, isTestCommand } from './commands.js';
import { requiredVariables } from './required-variables.js';

const MIGRATION = /^(alembic|aerich|flask db) upgrade\b/;
/** Django's `migrate` is not among them, since its test runner migrates a database of its own. */
const BUILD_STEP =
  /^(pybabel compile|(python \S*manage\.py|django(-admin)?) (collectstatic|compilemessages))\b/;
const SETUP_SCRIPT = /init|prepar|seed|migrat|bootstrap|create|setup_|fixtures/;

export const pythonCi: CiConventions = {
  name: 'python',
  matrixKey: /^py/i,
  testCommands: ['tox'],
  expand: expandCommand,
  isTest: isTestCommand,
  setupCommand,
  toolVariable: /^(PYTHON|PYTEST_|PIP_|UV_|POETRY_|PDM_|HATCH_|TOX|VIRTUAL_ENV)|PYTHON(_VERSION)?$/i,
  requiredVariables,
  settingsFile:
    /(^|\/)(conftest|config|settings|database|db)(\.py|\/\w+\.py)$|(^|\/)(alembic|pytest|tox)\.ini$/,
  // As in Django's settings.
  databaseUser: /["']USER["']:[^\n]*["']([\w-]+)["']\)?,/g,
};

function setupCommand(words: string[], hasServers: boolean): string[] | undefined {
  const [program = '', script = ''] = words;
  const line = words.join(' ');
  if (BUILD_STEP.test(line)) return program === 'django' ? ['python', '-m', ...words] : words;
  const fillsDatabase =
    MIGRATION.test(line) || (program === 'python' && SETUP_SCRIPT.test(posix.basename(script)));
  // These two also migrate SQLite, which needs no server.
  return fillsDatabase && (hasServers || /^(alembic|flask)$/.test(program)) ? words : undefined;
}
