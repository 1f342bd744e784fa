import { execa } from 'execa';
import { cachePath } from '../../base/locations.js';
import { inspectTarget } from '../../dataset/files/target-folder.js';
import { LANGUAGES } from '../../extractors/registry.js';
import type { MachineCheck } from '../../extractors/seam/language.js';
import { readChoice } from '../../runtime/choice.js';
import { findEngine } from '../../runtime/docker/engine.js';
import { probeBubblewrap } from '../../runtime/local/bubblewrap.js';
import type { RuntimeOptions } from '../../runtime/runtime.js';

export interface DoctorReport {
  ready: boolean;
  runtime: 'docker' | 'local';
  checks: MachineCheck[];
}

async function checkGit(): Promise<MachineCheck> {
  const { failed, stdout } = await execa('git', ['--version'], { reject: false });
  return failed
    ? { name: 'git', status: 'failed', detail: 'not found; install git' }
    : { name: 'git', status: 'ok', detail: stdout.replace('git version ', '') };
}

function checkCache(): Promise<MachineCheck> {
  return inspectTarget(cachePath()).then(
    () => ({ name: 'cache', status: 'ok', detail: cachePath() }),
    () => ({ name: 'cache', status: 'failed', detail: `cannot write ${cachePath()}; set FEATCARVE_CACHE` }),
  );
}

export async function checkDocker(options: RuntimeOptions): Promise<MachineCheck> {
  const { runtime, baseImage } = readChoice(options);
  if (runtime === 'local')
    return { name: 'docker', status: 'absent', detail: 'the local runtime was chosen' };
  const engine = await findEngine(runtime, options.signal);
  if (engine.status === 'unavailable')
    return { name: 'docker', status: runtime === 'docker' ? 'failed' : 'absent', detail: engine.reason };
  const base = baseImage ? `, building on ${baseImage}` : '';
  return { name: 'docker', status: 'ok', detail: engine.version + base };
}

async function checkBubblewrap(needed: boolean): Promise<MachineCheck> {
  const bubblewrap = await probeBubblewrap();
  if (bubblewrap.status === 'ready')
    return { name: 'bubblewrap', status: 'ok', detail: 'isolates local runs' };
  const detail = `${bubblewrap.reason}; local runs can reach your files and the network`;
  return { name: 'bubblewrap', status: needed ? 'warning' : 'absent', detail };
}

/** Judges the machine by the runtime that a command with the same options would use. Changes nothing. */
export async function checkMachine(options: RuntimeOptions): Promise<DoctorReport> {
  const docker = await checkDocker(options);
  const runtime = docker.status === 'absent' ? 'local' : 'docker';
  const ofLanguages = await Promise.all(Object.values(LANGUAGES).map((each) => each.checkMachine(runtime)));
  const checks: MachineCheck[] = [
    { name: 'node', status: 'ok', detail: process.versions.node },
    await checkGit(),
    await checkCache(),
    docker,
    await checkBubblewrap(runtime === 'local'),
    ...ofLanguages.flat(),
  ];
  const ready = checks.every(({ status }) => status !== 'failed');
  return { ready, runtime, checks };
}
