import type { Language } from '../seam/language.js';
import { conventions } from './settings/conventions.js';
import { type TypeScriptSettings, typescriptSettingsSchema } from './settings/schema.js';
import { isCodePath, likelyTestFiles } from './settings/test-files.js';

/** TypeScript and JavaScript. The heavy parts load on first use, since commands such as `list` reach the registry too. */
export const typescript: Language<TypeScriptSettings> = {
  name: 'typescript',
  title: 'TypeScript',
  conventions,
  settingsSchema: typescriptSettingsSchema,
  detect: (tree) => [...tree.keys()].some(isCodePath),
  testFiles: (tree) =>
    [...tree.keys()].some((path) => /(^|\/)package\.json$/.test(path)) ? likelyTestFiles(tree) : [],
  lock: async (...args) => (await import('./environment/resolve.js')).resolveEnvironment(...args),
  satisfies: () => true,
  open: async (...args) => (await import('./project.js')).openProject(...args),
  loadExporter: async () => (await import('./export/exporter.js')).exporter,
  checkMachine: async () => (await import('./check-machine.js')).checkMachine(),
};
