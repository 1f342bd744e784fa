import { runVitest } from '../adapters/vitest.js';
import { crash, receiveAssignment } from '../report/assignment.js';

runVitest(receiveAssignment()).catch(crash);
