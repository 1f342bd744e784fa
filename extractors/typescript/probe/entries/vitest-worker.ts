export { extendRunner } from '../adapters/vitest-worker.js';
