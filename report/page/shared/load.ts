import { type Detail, detailId, INDEX_ID, type Index } from '../../data.js';

export function readIndex(): Index {
  return JSON.parse(document.getElementById(INDEX_ID)?.textContent ?? '');
}

const parsed = new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));

export async function readDetail(task: string): Promise<Detail> {
  await parsed;
  const packed = atob(document.getElementById(detailId(task))?.textContent ?? '');
  const bytes = Uint8Array.from(packed, (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}
