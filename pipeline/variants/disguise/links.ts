const URL = String.raw`https?://[^\s<>"'\`)\]]*[^\s<>"'\`)\].,;:]`;
const IMAGE = String.raw`!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])`;
const GONE = '\0';

/** A document without its badges, and with the words of each outward link in its place. */
export function withoutLinks(page: string): string {
  const badges = [...page.matchAll(/^\.\. (\|[^|\n]+\|) image::/gm)].map(([, name = '']) => name);
  const targets = [...page.matchAll(/^\.\. _`?([^:\n`]+)`?:\s+https?:/gm)].map(([, name = '']) => name);
  const labels = [...page.matchAll(/^ *\[([^\]\n]+)\]:\s+<?https?:/gm)].map(([, name = '']) => name);
  let text = page
    .replace(/^\.\. (\|[^|\n]+\| )?(image|figure)::.*(\r?\n[ \t]+\S.*)*/gm, GONE)
    .replace(/^\.\. _[^:\n]+:\s+https?:.*|^(\.\. __:|__) https?:.*|^ *\[[^\]\n]+\]:\s+<?https?:.*/gm, GONE)
    .replace(new RegExp(String.raw`\[${IMAGE}\](\([^)]*\)|\[[^\]]*\])|${IMAGE}|<img\s[^>]*>`, 'g'), GONE)
    .replace(/<a\s[^>]*href=["']https?:[^>]*>(.*?)<\/a>/gs, '$1')
    .replace(/\[([^\]\n]+)\]\(https?:[^)]*\)/g, '$1')
    .replace(/`([^`<]+?)\s*<https?:[^>]*>`__?/g, '$1');
  for (const name of badges) text = text.replaceAll(`${name}_`, GONE).replaceAll(name, GONE);
  for (const name of targets)
    text = text.replaceAll(`\`${name}\`_`, () => name).replaceAll(` ${name}_`, () => ` ${name}`);
  for (const name of labels) text = text.replaceAll(`[${name}][]`, () => name).replaceAll(`][${name}]`, ']');
  return tidy(text);
}

/** Takes out the addresses that lead back to the project. Each line stays where it is, unless `dropsLines`. */
export function withoutAddresses(text: string, isOwn: (url: string) => boolean, dropsLines: boolean): string {
  const alone = new RegExp(
    String.raw`^[ \t]*(?:[-*] )?(?:["']?[\w ,:/-]{1,40}["']? ?[:=,] ?)?["'<]?(${URL})[>"']?,?[ \t]*(?=\r?$)`,
    'gm',
  );
  const shorter = dropsLines ? tidy(text.replace(alone, (line, url) => (isOwn(url) ? GONE : line))) : text;
  // Code may take an address apart, so it keeps its form.
  return shorter.replace(new RegExp(URL, 'g'), (url) =>
    isOwn(url) ? url.replace(/(?<=:\/\/)(github\.com\/[^/]+|[^/]+)/, 'example.org') : url,
  );
}

/** Drops the lines that are left empty, and the blank line after a paragraph that is. */
function tidy(text: string): string {
  if (!text.includes(GONE)) return text;
  return text
    .replace(/(?<=^|\n\r?\n)(?:[ \t]*\0[ \t\0]*\r?\n(?:\r?\n)*)+/g, '')
    .replace(/^[ \t]*\0[ \t\0]*(\r?\n|$)/gm, '')
    .replace(/ ?\0/g, '');
}
