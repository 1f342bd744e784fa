import { cleanCommand } from '../commands/clean.js';
import { doctorCommand } from '../commands/doctor.js';
import { workerCommand } from '../commands/worker.js';
import type { Group } from './group.js';

export const upkeep: Group = {
  heading: 'This machine:',
  commands: [workerCommand, doctorCommand, cleanCommand],
};
