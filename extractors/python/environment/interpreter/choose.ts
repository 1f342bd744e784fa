import { unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import type { Sandbox } from '../../../../runtime/runtime.js';
import type { Warn } from '../../../shared/environment/lock-cache.js';
import { findInterpreters, type Interpreter, parseInterpreters, probeInterpreter } from './host.js';
import { isVersion, matchesVersion, minorOf, type PythonPreference, SUPPORTED } from './versions.js';

interface Place {
  name: string;
  cure: string;
}

const HOST: Place = { name: 'this machine', cure: 'Install it, or give its path with --python.' };
const IMAGE: Place = { name: 'the base image', cure: 'Name another --base-image, or another --python.' };

export async function chooseOnHost(preference: PythonPreference, warn: Warn): Promise<Interpreter> {
  const { explicit } = preference;
  const found =
    explicit && !isVersion(explicit) ? await probeInterpreter(explicit) : await findInterpreters();
  return choose(found, preference, HOST, warn);
}

/** Expects the scripts to be in the sandbox. */
export async function chooseInImage(
  sandbox: Sandbox,
  preference: PythonPreference,
  warn: Warn,
): Promise<Interpreter> {
  const { explicit } = preference;
  const commands =
    explicit && !isVersion(explicit)
      ? [explicit]
      : ['python3', 'python', ...SUPPORTED.map((minor) => `python${minor}`)];
  const probeEach = 'for python; do "$python" -I scripts/describe_interpreter.py 2>/dev/null; done';
  const { output } = await sandbox.run({ argv: ['sh', '-c', probeEach, 'sh', ...commands], cwd: '.' });
  return choose(parseInterpreters(output), preference, IMAGE, warn);
}

/** The official image of the most preferred Python. */
export function imageFor({ explicit, preferred }: PythonPreference): string {
  if (!explicit || !/^\d+\.\d+(\.\d+)?$/.test(explicit))
    return `python:${minorOf(preferred[0] ?? '3.12')}-slim`;
  checkSupported(explicit);
  return `python:${explicit}-slim`;
}

function choose(
  found: readonly Interpreter[],
  preference: PythonPreference,
  place: Place,
  warn: Warn,
): Interpreter {
  const { explicit, preferred, tolerated, reason } = preference;
  const withPipFirst = found.toSorted((a, b) => Number(a.pip === null) - Number(b.pip === null));
  const first = (versions: readonly string[]): Interpreter | undefined =>
    versions.flatMap((wanted) => withPipFirst.filter(({ version }) => matchesVersion(version, wanted)))[0];
  const missing = (wanted: string): FeatcarveError => {
    const versions = unique(found.map(({ version }) => version)).join(', ');
    return new FeatcarveError(
      `Python ${wanted} was not found in ${place.name}${versions && `, which has ${versions}`}.\n${place.cure}`,
    );
  };

  if (explicit) {
    if (isVersion(explicit) && explicit !== '3') checkSupported(explicit);
    const chosen = isVersion(explicit) ? first([explicit]) : found[0];
    if (!chosen) throw missing(isVersion(explicit) ? explicit : `"${explicit}"`);
    checkSupported(chosen.version);
    return chosen;
  }
  const wanted = unique(preferred.map(minorOf)).join(' or ');
  const chosen = first(preferred) ?? first(tolerated);
  if (!chosen) throw missing(wanted);
  if (!first(preferred))
    warn(`${reason} Python ${wanted}, which ${place.name} lacks. Using ${chosen.version}.`);
  return chosen;
}

function checkSupported(version: string): void {
  if (SUPPORTED.includes(minorOf(version))) return;
  throw new FeatcarveError(`Python ${version} is not supported. Choose 3.9 or later.`);
}
