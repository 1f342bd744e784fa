import type { Tree } from '../../../tree/tree.js';
import type { Cure, SuiteProblem } from '../../seam/cure.js';
import { stringAt } from '../../shared/config/values.js';
import type { Installation } from '../sandbox/installation.js';
import { findTooNew } from './install/engines.js';
import { dependenciesOf, nearestPackage, readManifest } from './project/manifest.js';

const NOT_FOUND =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve (?:import|entry for package)|load url)) ['"]?([^'"\s]+)/;
const TOO_OLD =
  /bad option|is not allowed in NODE_OPTIONS|ERR_UNKNOWN_FILE_EXTENSION|ERR_REQUIRE_ESM|No such built-in module|'node:\w+' does not provide an export/;
const NATIVE = /Could not locate the bindings file|\.node['"]?: |Cannot find module '[^']*\.node'/;

/** What to tell the user about a suite that does not work. */
export function cureSuite(
  source: Tree,
  { record, packages }: Omit<Installation, 'environment'>,
  problem: SuiteProblem,
): Cure | undefined {
  const { settings } = record;
  const folder = nearestPackage(source, settings.suite.cwd) ?? '.';
  const hasBuild =
    settings.build.length === 0 && stringAt(readManifest(source, folder), 'scripts', 'build') !== undefined;
  const build: Cure = hasBuild
    ? { advice: 'The tests may need the project to be built.', overrides: { build: ['npm run build'] } }
    : { advice: 'If a build makes that file, give its commands in "build" in repos.yaml.' };
  if (problem.kind === 'no-own-code')
    return {
      advice:
        'The tests may load built files that are committed. Give the commands that make them in "build" in repos.yaml.',
    };
  if (problem.kind === 'hanging')
    return {
      advice:
        'They may wait for a server or the network. Name the other test files in "test_command" in repos.yaml.',
    };
  if (problem.kind !== 'error') return undefined;

  const jest = packages.versions.jest;
  if (settings.suite.runner === 'jest' && Number.parseInt(jest ?? '', 10) < 25)
    return {
      advice: `featcarve needs Jest 25 or later, and the project has ${jest}.`,
      overrides: { packages: ['jest@26', 'babel-jest@26', 'jest-circus@26'] },
    };
  if (NATIVE.test(problem.text))
    return {
      advice: 'A package could not compile its native part.',
      overrides: { apt: ['build-essential', 'python3'] },
    };
  const node = String(2 * Math.floor(Number.parseInt(packages.node, 10) / 2) + 2);
  if (TOO_OLD.test(problem.text))
    return { advice: `The project may need a newer Node.js than ${packages.node}.`, overrides: { node } };
  const [, missing] = NOT_FOUND.exec(problem.text) ?? [];
  if (missing === undefined) {
    const tooNew = findTooNew(
      [...dependenciesOf(readManifest(source, folder)).keys()],
      record.lock,
      packages,
    );
    const advice = `${tooNew?.name} asks for Node.js ${tooNew?.range}, and gets ${packages.node}.`;
    return tooNew && { advice, overrides: { node } };
  }
  const [name] = /^(@[\w.-]+\/)?\w[\w.-]*/.exec(missing) ?? [];
  if (name === undefined || settings.packages.some((each) => each.name === name)) return build;
  if (Object.hasOwn(packages.versions, name)) return undefined;
  return { advice: `The project does not list the package ${name}.`, overrides: { packages: [name] } };
}
