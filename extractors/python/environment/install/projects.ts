import type { CommandResult } from '../../../../runtime/runtime.js';
import { joinPath } from '../../../shared/config/files.js';
import type { Warn } from '../../../shared/environment/lock-cache.js';
import { succeeded } from '../../../shared/services/command-result.js';
import { declaredGroups } from '../dependencies/groups.js';
import { buildsApart, compiles, declaredName, type PythonProject, packagingOf } from '../project/project.js';
import { buildVariables } from './build-version.js';
import { cureBuild } from './cures.js';
import type { Virtualenv } from './venv.js';

/**
 * Installs one of the repository's projects for development, without its dependencies. An application often does
 * not build, and needs no build: it is then left to run from its folder.
 */
export async function buildProject(
  venv: Virtualenv,
  project: PythonProject,
  { version, warn }: { version: string; warn: Warn },
): Promise<void> {
  const packaging = packagingOf(project);
  if (packaging === 'none') return;
  const install = (...flags: string[]): Promise<CommandResult> =>
    venv.install(['--no-deps', ...flags, `./${joinPath('source', project.folder)}`], {
      env: buildVariables(version),
    });
  let result = await (buildsApart(project) ? install() : install('--editable'));
  if (!succeeded(result) && /(attribute|missing the) 'build_editable'/.test(result.output))
    result = await install();
  if (succeeded(result) || packaging === 'implied') return;

  const name = project.folder === '.' ? 'the project' : (declaredName(project) ?? project.folder);
  const listsDependencies = declaredGroups(project, undefined, '3').some(
    ({ source, name, entries }) =>
      (source === 'runtime' || (source === 'file' && name === '')) && entries.length > 0,
  );
  if (!compiles(project) && (listsDependencies || project.setupPy === undefined)) {
    return warn(`Could not build ${name}, so it runs from its folder: ${venv.explain(result)}`);
  }
  const advice = 'If the tests run without that build, this entry skips it.';
  const cure = cureBuild(result.output, venv.system) ?? { advice, overrides: { install: ['true'] } };
  throw venv.error(result, `Could not build ${name}`, cure);
}
