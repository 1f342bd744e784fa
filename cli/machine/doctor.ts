import { execa } from 'execa';
import { cachePath } from '../../base/locations.js';
import { inspectTarget } from '../../dataset/files/target-folder.js';
import { LANGUAGES } from '../../extractors/registry.js';
import type { MachineCheck } from '../../extractors/seam/language.js';
import { readChoice } from '../../runtime/choice.js';
import { inspectRuntimes, type RuntimesReport } from '../../runtime/machine/inspect.js';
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

function checkDocker({ docker }: RuntimesReport, needed: boolean): MachineCheck {
  if (docker.status === 'unavailable') {
    return { name: 'docker', status: needed ? 'failed' : 'absent', detail: docker.reason };
  }
  const base = docker.baseImage ? `, building on ${docker.baseImage}` : '';
  return { name: 'docker', status: 'ok', detail: docker.version + base };
}

function checkBubblewrap({ bubblewrap }: RuntimesReport, needed: boolean): MachineCheck {
  if (bubblewrap.status === 'ready')
    return { name: 'bubblewrap', status: 'ok', detail: 'isolates local runs' };
  const detail = `${bubblewrap.reason}; local runs can reach your files and the network`;
  return { name: 'bubblewrap', status: needed ? 'warning' : 'absent', detail };
}

/** Judges the machine by the runtime that a command with the same options would use. Changes nothing. */
export async function checkMachine(options: RuntimeOptions): Promise<DoctorReport> {
  const runtimes = await inspectRuntimes(options);
  const docker = runtimes.docker.status === 'ready' || readChoice(options).runtime === 'docker';
  const runtime = docker ? 'docker' : 'local';
  const ofLanguages = await Promise.all(Object.values(LANGUAGES).map((each) => each.checkMachine(runtime)));
  const checks: MachineCheck[] = [
    { name: 'node', status: 'ok', detail: process.versions.node },
    await checkGit(),
    await checkCache(),
    checkDocker(runtimes, docker),
    checkBubblewrap(runtimes, !docker),
    ...ofLanguages.flat(),
  ];
  const ready = checks.every(({ status }) => status !== 'failed');
  return { ready, runtime, checks };
}
