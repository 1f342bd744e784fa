import { isUtf8 } from 'node:buffer';

/** A file that a person saved. Windows PowerShell writes UTF-16, and older editors there write their code page. */
export function decodeText(bytes: Buffer): string {
  const [first, second] = bytes;
  if (first === 0xfe || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  if (first === 0xff || second === 0) return new TextDecoder('utf-16le').decode(bytes);
  return new TextDecoder(isUtf8(bytes) ? 'utf-8' : 'windows-1252').decode(bytes);
}
