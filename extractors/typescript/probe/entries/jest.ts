import { runJest } from '../adapters/jest.js';
import { crash, receiveAssignment } from '../report/assignment.js';

runJest(receiveAssignment()).catch(crash);
