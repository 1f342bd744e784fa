import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { FeatcarveError } from '../base/errors.js';
import { packagePath } from '../base/locations.js';
import { type Detail, detailId, INDEX_ID, type Index } from './data.js';

// No text of a dataset is written as markup. It travels as data, and the page puts it in text nodes.

/** All of the page but the tasks' details, which follow it so that it shows while they load. */
export async function pageStart(index: Index): Promise<string> {
  const [script, style] = [await readBundle('page.js'), await readBundle('page.css')];
  const hash = createHash('sha256').update(script).digest('base64');
  // The second line of defence: no other script can run, and nothing can be fetched.
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>featcarve report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<div id="page"></div>
<script type="application/json" id="${INDEX_ID}">${JSON.stringify(index).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`;
}

/** A task's id has only letters, digits and `._-`, so it needs no escaping. */
export function detailBlock(task: string, detail: Detail): string {
  const packed = gzipSync(JSON.stringify(detail)).toString('base64');
  return `<script type="application/gzip" id="${detailId(task)}">${packed}</script>\n`;
}

export const PAGE_END = '</body>\n</html>\n';

async function readBundle(name: string): Promise<string> {
  const path = packagePath('dist', 'report', name);
  return readFile(path, 'utf8').catch(() => {
    throw new FeatcarveError(`${path} is missing. Run "npm run build".`);
  });
}
