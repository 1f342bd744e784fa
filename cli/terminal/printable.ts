import { stripVTControlCharacters } from 'node:util';

/** Characters that control a terminal or reorder a line, except the tab and the newline. */
const CONTROL_CHARACTERS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

/** Test ids, docstrings and logs come from repositories, which must not get to drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROL_CHARACTERS, '');
}

export function oneLine(text: string): string {
  return printable(text).replace(/[\t\n]+/g, ' ');
}

/** JSON keeps every character, so it escapes those that `JSON.stringify` lets through. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    CONTROL_CHARACTERS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
