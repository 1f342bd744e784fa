import { checkoutCommand } from '../commands/checkout.js';
import { compareCommand } from '../commands/compare.js';
import { evalCommand } from '../commands/eval.js';
import { execCommand } from '../commands/exec.js';
import { inferCommand } from '../commands/infer.js';
import { oracleCommand } from '../commands/oracle.js';
import type { Group } from './group.js';

export const solving: Group = {
  heading: 'Solve and grade:',
  commands: [checkoutCommand, execCommand, oracleCommand, inferCommand, evalCommand, compareCommand],
};
