import { UNKNOWN } from './job.js';

interface Rule {
  needs: string[];
  lines: string[];
}

/** The shell script of some targets of a Makefile or a justfile, after that of their prerequisites. */
export function recipeOf(text: string, targets: readonly string[]): string {
  const rules = new Map<string, Rule>();
  const variables = new Map([['MAKE', 'make']]);
  let rule: Rule | undefined;
  for (const line of text.replace(/\\\n\s*/g, ' ').split('\n')) {
    const [, name, value = ''] = /^(?:export\s+)?(\w+)\s*[:?]?=\s*(.*?)\s*$/.exec(line) ?? [];
    const [, target, needs = ''] = /^@?([\w./-]+)[^:=#]*(?:=[^:]*)?:(?!=)([^#]*)/.exec(line) ?? [];
    if (name) variables.set(name, value.replace(/^"(.*)"$/, '$1'));
    else if (target) {
      rule = rules.get(target) ?? { needs: [], lines: [] };
      rule.needs.push(...needs.split(/\s+/));
      rules.set(target, rule);
    } else if (/^\s+\S/.test(line)) rule?.lines.push(line.replace(/^\s+[@-]*/, ''));
  }

  const fill = (line: string, depth = 5): string =>
    line.replace(/\$\$|\$[({]([^)}]*)[)}]|\{\{\s*(.*?)\s*\}\}/g, (whole, make?: string, just?: string) => {
      if (whole === '$$') return '$';
      const value = variables.get(make ?? just ?? '');
      return value === undefined || depth === 0 ? UNKNOWN : fill(value, depth - 1);
    });
  const done = new Set<string>();
  const linesOf = (target: string): string[] => {
    const found = done.has(target) ? undefined : rules.get(target);
    done.add(target);
    return found ? [...found.needs.flatMap(linesOf), ...found.lines] : [];
  };
  // Each line has a shell of its own.
  return targets
    .flatMap(linesOf)
    .map((line) => `(\n${fill(line)}\n)`)
    .join('\n');
}
