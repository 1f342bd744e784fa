import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../base/locations.js';
import { createProgram } from '../../cli/program.js';
import * as library from '../../index.js';
import { commandLines, exportLines, missingFrom, recordedLines } from './surface.js';

const REQUIRED = / (#\d+|--\S+) is required$/;

const recorded = recordedLines('commands.txt');
const today = commandLines(createProgram(new AbortController().signal));

test('every command, flag, argument, choice and default is still there', () => {
  const offered = recorded.filter((line) => !REQUIRED.test(line));
  expect(missingFrom(today, offered)).toEqual([]);
});

test('no command of the release requires more than it did', () => {
  const required = today.filter(
    (line) => REQUIRED.test(line) && recorded.includes(line.replace(REQUIRED, '')),
  );
  expect(required).not.toEqual([]);
  expect(missingFrom(recorded, required)).toEqual([]);
});

test('the library still exports every value and type', () => {
  const declarations = readFileSync(packagePath('dist', 'index.d.ts'), 'utf8');
  expect(missingFrom(exportLines(declarations, library), recordedLines('exports.txt'))).toEqual([]);
});

test('a program that compiled against the release still compiles', async () => {
  const { exitCode, stdout } = await execa('tsc', ['--project', 'test/compatibility/consumer'], {
    cwd: packagePath(),
    preferLocal: true,
    reject: false,
  });
  expect([exitCode, stdout]).toEqual([0, '']);
});
