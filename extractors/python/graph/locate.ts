import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { DefinitionId, TestLocation } from '../../seam/codebase.js';
import type { CodeLocation } from '../../seam/test-run.js';
import type { CodeStatement, StatementBlock } from '../syntax/statement.js';
import type { LinkedModules } from './project.js';
import { isDoctest } from './roles.js';

/** The innermost definition around a line. Nested functions and lambdas belong to the one that holds them. */
export function locate(project: LinkedModules, { file, line }: CodeLocation): DefinitionId | undefined {
  let found: DefinitionId | undefined;
  let blocks: readonly StatementBlock[] = [project.namespaces.get(file)?.module.body ?? []].flat();
  const isAround = ({ firstRow, lastRow }: CodeStatement): boolean => firstRow < line && line <= lastRow + 1;
  while (blocks.length > 0) {
    const statement = blocks.map(({ statements }) => statements.find(isAround)).find(Boolean);
    found = (statement && project.owners.get(statement)?.definition.id) ?? found;
    blocks = statement?.blocks ?? [];
  }
  return found;
}

export function locateTest(project: LinkedModules, test: TestId): TestLocation {
  const [file = '', ...path] = functionOfTest(test).split('::');
  if (isDoctest(test)) {
    const parts = path.join('.').split('.');
    // The id starts with the module's dotted name, whose length depends on how pytest imported it.
    const documented = parts
      .map((_, index) => `${file}::${parts.slice(index + 1).join('.')}`)
      .find((id) => project.symbols.has(id));
    return documented ? { kind: 'example', definition: documented } : { kind: 'file', file };
  }
  const { symbols, rest } = project.resolver.fromModule(file, path);
  const [definition, holder] = symbols.toReversed().map((symbol) => symbol.definition);
  if (definition?.role !== 'test') return { kind: 'file', file };
  // A method that is made at run time can only go with its class.
  return { kind: 'function', definition: definition.id, holder: rest.length > 0 ? undefined : holder?.id };
}
