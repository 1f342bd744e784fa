import { unique } from '../../base/collections.js';
import type { MachineCheck } from '../seam/language.js';
import { findNodes } from './environment/install/host-node.js';

export function checkMachine(): Promise<MachineCheck[]> {
  return Promise.all([checkParser(), checkNpm()]);
}

async function checkParser(): Promise<MachineCheck> {
  try {
    await import('./syntax/parse.js');
    return { name: 'oxc', status: 'ok', detail: 'the parser for TypeScript loads' };
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    return {
      name: 'oxc',
      status: 'failed',
      detail: `the parser for TypeScript does not load (${cause}); install featcarve again`,
    };
  }
}

async function checkNpm(): Promise<MachineCheck> {
  const versions = unique((await findNodes()).flatMap(({ version, npm }) => (npm ? version : [])));
  return versions.length > 0
    ? { name: 'npm', status: 'ok', detail: `for Node.js ${versions.join(', ')}` }
    : {
        name: 'npm',
        status: 'absent',
        detail: 'not found; the local runtime needs it for TypeScript and JavaScript',
      };
}
