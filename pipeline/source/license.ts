import type { Tree } from '../../tree/tree.js';

const LICENSE_FILE = /^((mit-|un)?licen[cs]e|copying)([._-][^/]*)?$|^licen[cs]es\/[^/]+$/i;
const CODE_FILE = /\.(py|js|ts|sh|json|toml|ya?ml)$/i;
const SPDX_LINE = /SPDX-License-Identifier:[ \t]*([\w.+() -]*[\w+)])/;
const DECLARATION =
  /^license[ \t]*=[ \t]*(?:\{[ \t]*text[ \t]*=[ \t]*)?["']?([\w.+-]+(?: (?:OR|AND|WITH) [\w.+-]+)*)["' }]*\r?$/m;

/** A telling phrase of each licence, in lower case and without punctuation. Variants come before their base. */
const PHRASES: Readonly<Record<string, RegExp>> = {
  'AGPL-3.0-only': /gnu affero general public license version 3/,
  'LGPL-3.0-only': /gnu lesser general public license version 3/,
  'LGPL-2.1-only': /gnu lesser general public license version 2 1/,
  'GPL-3.0-only': /gnu general public license version 3/,
  'GPL-2.0-only': /gnu general public license version 2/,
  'Apache-2.0': /apache license version 2 0/,
  'MPL-2.0': /mozilla public license (version|v) 2 0/,
  'EPL-2.0': /eclipse public license v 2 0/,
  'PSF-2.0': /python software foundation license version 2/,
  'BSL-1.0': /boost software license version 1 0/,
  'CC0-1.0': /cc0 1 0 universal/,
  Unlicense: /free and unencumbered software released into the public domain/,
  MIT: /permission is hereby granted free of charge to any person .{0,600}the above copyright notice/,
  ISC: /distribute this software for any purpose with or without fee is hereby granted provided/,
  '0BSD': /distribute this software for any purpose with or without fee is hereby granted/,
  Zlib: /this software is provided as is without any express or implied warranty .{0,600}altered source/,
  'BSD-4-Clause': /redistribution and use in source and binary forms .{0,700}all advertising materials/,
  'BSD-3-Clause': /redistribution and use in source and binary forms .{0,800}endorse or promote/,
  'BSD-2-Clause': /redistribution and use in source and binary forms/,
};

/** The SPDX id that the project declares, or else that of its licence file. Null when neither is recognised. */
export function detectLicense(tree: Tree): string | null {
  const text = (path: string): string => tree.get(path)?.bytes.toString() ?? '';
  const declared = ['pyproject.toml', 'setup.cfg']
    .map((path) => DECLARATION.exec(text(path))?.[1])
    .find(isKnown);
  if (declared) return declared;

  const files = [...tree.keys()].filter((path) => LICENSE_FILE.test(path) && !CODE_FILE.test(path)).sort();
  const found = files.flatMap((path) => recognise(text(path)) ?? []);
  // The LGPL is a supplement, and ships beside the text of the GPL.
  const lesser = found[0]?.startsWith('GPL') ? found.find((id) => id.startsWith('LGPL')) : undefined;
  return lesser ?? found[0] ?? null;
}

/** Projects also declare words such as "BSD", which name no licence in particular. */
function isKnown(expression: string | undefined): boolean {
  const ids = expression?.split(/ (?:OR|AND) /);
  return ids?.every((id) => Object.hasOwn(PHRASES, id.replace(/-or-later$/, '-only'))) ?? false;
}

/** The licence that comes first in the text: those of bundled code follow the project's own. */
function recognise(text: string): string | undefined {
  const words = text.toLowerCase().replace(/[^a-z0-9]+/g, ' ');
  const matches = Object.entries(PHRASES)
    .map(([id, phrase]) => ({ id, position: words.search(phrase) }))
    .filter(({ position }) => position >= 0);
  return SPDX_LINE.exec(text)?.[1] ?? matches.sort((a, b) => a.position - b.position)[0]?.id;
}
