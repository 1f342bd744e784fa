export { findInterpreters, findUv } from './interpreter/host.js';
export { type OpenOptions, openEnvironment } from './open.js';
export { type ResolveRequest, resolveEnvironment } from './resolve.js';
