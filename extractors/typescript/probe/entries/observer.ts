export { installObserver } from '../observe/observer.js';
