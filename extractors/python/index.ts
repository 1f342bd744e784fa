import type { Language } from '../seam/language.js';
import { conventions } from './settings/conventions.js';
import { type PythonSettings, pythonSettingsSchema } from './settings/schema.js';

/** Wider than pytest's default, which a project may change. */
const TEST_FILE = /(^|[/_])(test(s|ing)?|specs?|checks?)([/_].*)?\.py$/i;

/** The heavy parts load on first use, since commands such as `list` reach the registry too. */
export const python: Language<PythonSettings> = {
  name: 'python',
  title: 'Python',
  conventions,
  settingsSchema: pythonSettingsSchema,
  detect: (tree) => [...tree.keys()].some((path) => path.endsWith('.py')),
  testFiles: (tree) => [...tree.keys()].filter((path) => TEST_FILE.test(path)),
  lock: async (...args) => (await import('./environment/resolve.js')).resolveEnvironment(...args),
  satisfies: (stored, { python }) => python === undefined || `${stored.python}.`.startsWith(`${python}.`),
  open: async (...args) => (await import('./project.js')).openProject(...args),
  loadExporter: async () => (await import('./export/exporter.js')).exporter,
  loadRewriter: async () => (await import('./rewrite/rewriter.js')).rewriter,
  checkMachine: async (runtime) => (await import('./check-machine.js')).checkMachine(runtime),
};
