import { returnToCaller, setUp } from './setup.js';

setUp();
returnToCaller();
await import('../dist/bench/main.js');
