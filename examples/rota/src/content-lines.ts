const WIDTH = 75;

/** Writes properties as the lines of an iCalendar file. */
export function contentLines(properties: readonly (readonly [string, string])[]): string {
  return properties
    .flatMap(([name, value]) => fold(`${name}:${escapeText(value)}`))
    .map((line) => `${line}\r\n`)
    .join('');
}

function escapeText(text: string): string {
  return text.replace(/[\\;,]/g, '\\$&').replaceAll('\n', '\\n');
}

function fold(line: string): string[] {
  if (line.length <= WIDTH) return [line];
  return [line.slice(0, WIDTH), ...fold(` ${line.slice(WIDTH)}`)];
}
