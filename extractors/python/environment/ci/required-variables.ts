import type { Variables } from '../../../shared/ci/job.js';
import { type ProjectFolder, readText } from '../../../shared/config/files.js';
/** Those of the example variables that the code reads with no default. */
export function requiredVariables(project: ProjectFolder, examples: Variables): Variables {
  if (Object.keys(examples).length === 0) return {};
  const code = project.files
    .flatMap((path) => (path.endsWith('.py') ? (readText(project.tree, path) ?? []) : []))
    .join('\n');
  const namesIn = (pattern: RegExp): Set<string> =>
    new Set([...code.matchAll(pattern)].map(([, name = '']) => name.toUpperCase()));
  const indexed = namesIn(/\benviron\[\s*["'](\w+)["']\s*\](?!\s*=[^=])/g);
  const asked = namesIn(
    /\b(?:env(?:\.\w+)?|config|getenv|environ\.get)\(\s*["'](\w+)["']\s*(?:,\s*cast=[\w.()]+\s*)?\)(?!\s*or\b)/g,
  );
  const fields = /\bBaseSettings\b/.test(code) ? settingsFields(code) : [];
  const isField = (name: string): boolean => fields.some((field) => `_${name}`.endsWith(`_${field}`));
  const isRequired = (name: string, value: string): boolean =>
    indexed.has(name) || isField(name) || (value !== '' && asked.has(name));
  return Object.fromEntries(
    Object.entries(examples).filter(([name, value]) => isRequired(name.toUpperCase(), value)),
  );
}

/** The fields of pydantic's settings classes that have no default. */
function settingsFields(code: string): string[] {
  return [...code.matchAll(/^class \w+\([^)]*(?:Settings|Config)\w*\):\n((?:[ \t].*\n|\n)*)/gm)]
    .flatMap(([, body = '']) => [...body.matchAll(/^ {4}(\w+): [^=\n]+(?:= Field\(\s*\.\.\..*)?$/gm)])
    .map(([, name = '']) => name.toUpperCase());
}
