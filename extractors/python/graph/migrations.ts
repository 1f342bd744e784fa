import type { Tree } from '../../../tree/tree.js';
import { isMigration } from './roles.js';
import type { Declaration } from './symbols.js';

/** As Django and Alembic make or rename a table. */
const MAKES_TABLE =
  /(?:CreateModel\(\s*(?:name=)?|create_table\(|new_name=|rename_table\([^,]+,)\s*["'](\w+)["']/g;
const NAMES_TABLE = /(?:__tablename__[^=\n]*=|\bTable\()\s*["'](\w+)["']/;

/** The tables that a project's migrations make. */
export function migratedTables(tree: Tree): Set<string> {
  const files = new Set(tree.keys());
  const steps = [...tree].filter(([file]) => file.endsWith('.py') && isMigration(file, files));
  return new Set(
    steps.flatMap(([, { bytes }]) =>
      [...bytes.toString().matchAll(MAKES_TABLE)].map(([, name = '']) => plain(name)),
    ),
  );
}

/** The table that a definition stands for, if it is a model. */
export function tableName({ definition, module: { source }, statements: [first] }: Declaration): string {
  if (definition.role !== 'source' || definition.parent) return '';
  const code = first ? source.slice(source.rows(first.firstRow, first.lastRow)) : '';
  const isModel = definition.kind === 'class' || definition.kind === 'value';
  const own = definition.kind === 'class' ? definition.name : '';
  return plain((isModel && NAMES_TABLE.exec(code)?.[1]) || own);
}

/** Frameworks differ in how they spell a class's name as a table's. */
function plain(name: string): string {
  return name.toLowerCase().replaceAll('_', '');
}
