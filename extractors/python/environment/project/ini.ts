export type IniSection = ReadonlyMap<string, string>;
export type Ini = ReadonlyMap<string, IniSection>;

/** Python's dialect, which JavaScript's INI libraries do not read: indented lines continue a value. */
export function parseIni(text: string): Ini {
  const sections = new Map<string, Map<string, string>>();
  let section = new Map<string, string>();
  let open: { key: string; indent: number } | undefined;
  for (const raw of text.split(/\r?\n/)) {
    const line = raw.trim();
    if (line === '' || /^[#;]/.test(line)) continue;
    const indent = raw.search(/\S/);
    if (open && indent > open.indent) {
      section.set(open.key, `${section.get(open.key)}\n${line}`.trim());
      continue;
    }
    open = undefined;
    const [, header] = /^\[(.+?)\]\s*(?:[#;].*)?$/.exec(line) ?? [];
    const [, key, value = ''] = /^([^=:]+?)\s*[=:]\s*(.*)$/.exec(line) ?? [];
    if (header) {
      section = sections.get(header) ?? new Map();
      sections.set(header, section);
    } else if (key) {
      section.set(key, value);
      open = { key, indent };
    }
  }
  return sections;
}

export function linesOf(value: string | undefined): string[] {
  return (value ?? '')
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter((line) => line !== '');
}
