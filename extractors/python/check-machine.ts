import { unique } from '../../base/collections.js';
import type { MachineCheck } from '../seam/language.js';
import { findInterpreters, findUv } from './environment/interpreter/host.js';
import { loadParser } from './syntax/parser.js';

export function checkMachine(runtime: 'docker' | 'local'): Promise<MachineCheck[]> {
  return Promise.all([checkParser(), checkPython(runtime === 'local'), checkUv()]);
}

async function checkParser(): Promise<MachineCheck> {
  try {
    await loadParser();
    return { name: 'parser', status: 'ok', detail: 'tree-sitter loads' };
  } catch (error) {
    const detail = `tree-sitter does not load (${(error as Error).message}); install featcarve again`;
    return { name: 'parser', status: 'failed', detail };
  }
}

async function checkPython(needed: boolean): Promise<MachineCheck> {
  const versions = unique((await findInterpreters()).map(({ version }) => version));
  if (versions.length > 0) return { name: 'python', status: 'ok', detail: versions.join(', ') };
  const detail = 'no supported version found; the local runtime needs Python 3.9 or later';
  return { name: 'python', status: needed ? 'failed' : 'absent', detail };
}

async function checkUv(): Promise<MachineCheck> {
  const path = await findUv();
  return path
    ? { name: 'uv', status: 'ok', detail: path }
    : { name: 'uv', status: 'absent', detail: 'local installs use venv and pip, which is slower' };
}
