import { runMocha } from '../adapters/mocha.js';

runMocha();
