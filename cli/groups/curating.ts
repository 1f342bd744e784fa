import { curateCommand } from '../commands/curate.js';
import { exportCommand } from '../commands/export.js';
import { listCommand } from '../commands/list.js';
import { reportCommand } from '../commands/report.js';
import { showCommand } from '../commands/show.js';
import { splitsCommand } from '../commands/splits.js';
import type { Group } from './group.js';

export const curating: Group = {
  heading: 'Browse and curate:',
  commands: [listCommand, showCommand, curateCommand, splitsCommand, reportCommand, exportCommand],
};
