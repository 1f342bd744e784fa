import { isUtf8 } from 'node:buffer';
import type { Prediction } from '../run/settings.js';

/** For JSON: in a line that is not UTF-8, each high byte becomes a lone surrogate, as in `surrogateescape`. */
export function patchText(patch: Buffer): string {
  if (isUtf8(patch)) return patch.toString();
  const decode = (line: string): string => {
    const bytes = Buffer.from(line, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    return line.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
  };
  return patch.toString('latin1').split('\n').map(decode).join('\n');
}

/** The reverse of `patchText`. */
export function patchBytes({ model_patch }: Prediction): Buffer {
  const pieces = (model_patch ?? '').split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) & 0xff) : Buffer.from(piece))),
  );
}
