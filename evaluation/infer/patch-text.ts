import { isUtf8 } from 'node:buffer';

/** The reverse of `patchBytes`: in a line that is not UTF-8, each high byte becomes a lone surrogate. */
export function patchText(patch: Buffer): string {
  if (isUtf8(patch)) return patch.toString();
  const decode = (line: string): string => {
    const bytes = Buffer.from(line, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    return line.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
  };
  return patch.toString('latin1').split('\n').map(decode).join('\n');
}
