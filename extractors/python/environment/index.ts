export { cureSuite } from './cures/suite.js';
export { findInterpreters, findUv } from './interpreter/host.js';
export { type OpenOptions, openEnvironment } from './open.js';
export { resolveEnvironment } from './resolve.js';
