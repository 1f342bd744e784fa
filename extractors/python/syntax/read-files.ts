import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { excess } from '../../../base/size-limits.js';
import type { Environment } from '../../../runtime/runtime.js';
import type { Tree } from '../../../tree/tree.js';
import { readEvents } from '../../shared/runner/events.js';
import { askProbe, listed } from '../sandbox/probe.js';
import { readModule } from './module.js';
import { parse } from './parse.js';
import { loadParser } from './parser.js';
import { PythonText } from './source-text.js';
import type { Module } from './statement.js';
import { type AstNode, descendants } from './tree.js';

const resultSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('rejected'), file: z.string(), reason: z.string() }),
  z.object({
    event: z.literal('accepted'),
    file: z.string(),
    definitions: z.array(z.tuple([z.int(), z.int()])),
  }),
]);

/** What the repository's own Python makes of a file. */
export type CompileResult = z.infer<typeof resultSchema>;

interface ParsedFiles {
  modules: Map<string, Module>;
  leftAlone: { file: string; reason: string }[];
}

/** Parses files, and keeps those on which the parser and Python agree. */
export async function parseFiles(files: Tree, environment: Environment): Promise<ParsedFiles> {
  const small = new Map([...files].filter(([, { bytes }]) => !excess(bytes.length, 'sourceFile')));
  const [readings] = await Promise.all([askPython(small, environment), loadParser()]);
  const parsed: ParsedFiles = { modules: new Map(), leftAlone: [] };
  for (const [file, { bytes }] of files) {
    const result = parseFile(file, bytes, readings.get(file));
    if (typeof result === 'string') parsed.leftAlone.push({ file, reason: result });
    else {
      parsed.modules.set(file, result);
      if (result.unread.length > 0) parsed.leftAlone.push({ file, reason: describeUnread(result) });
    }
    // A large repository must not hold up signals and progress.
    await setImmediate();
  }
  return parsed;
}

/** The module, or why there is none. */
function parseFile(path: string, bytes: Buffer, reading: CompileResult | undefined): Module | string {
  const tooLarge = excess(bytes.length, 'sourceFile');
  if (tooLarge) return `it ${tooLarge}`;
  if (reading?.event !== 'accepted') return `Python rejects it: ${reading?.reason ?? 'no reason given'}`;
  try {
    const source = new PythonText(bytes);
    const root = parse(source.text);
    if (!root) return 'the parser cannot read it';
    const module = readModule(path, source, root);
    const isRead = ([line]: [number, number]): boolean =>
      !module.unread.some(([first, last]) => first < line && line <= last + 1);
    const agrees = definitionLines(root).join() === reading.definitions.filter(isRead).join();
    return agrees ? module : 'the parser and Python read it differently';
  } catch (error) {
    if (error instanceof RangeError) return 'it is nested too deeply';
    throw error;
  }
}

function describeUnread({ unread }: Module): string {
  const lines = unread.map(([first]) => first + 1).join(', ');
  return `only the code around ${unread.length > 1 ? 'lines' : 'line'} ${lines}, which the parser cannot read`;
}

function definitionLines(root: AstNode): [number, number][] {
  return [
    ...descendants(root, (node) => node.type !== 'expression_statement' && node.type !== 'match_statement'),
  ]
    .filter((node) => node.type === 'function_definition' || node.type === 'class_definition')
    .map((node) => [node.row + 1, node.endRow + 1]);
}

export async function askPython(files: Tree, environment: Environment): Promise<Map<string, CompileResult>> {
  const job = { module: 'outline', input: listed(files), purpose: 'check the source files' };
  const readings = readEvents((await askProbe(environment, job)).get('outlines'), resultSchema);
  return new Map([...readings].map((reading) => [reading.file, reading]));
}
