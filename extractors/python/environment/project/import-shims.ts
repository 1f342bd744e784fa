import { type Tree, textFile } from '../../../../tree/tree.js';

/** An import root among the generated files. */
export const IMPORT_SHIMS = '.featcarve/imports';

/** For each package whose folder has another name, a module that puts the package in its own place. */
export function importShims(moduleFolders: Readonly<Record<string, string>>): Tree {
  const shim = (folder: string): string => `import importlib.util, os, sys

folder = os.path.normpath(os.path.join(os.path.dirname(__file__), "../..", ${JSON.stringify(folder)}))
spec = importlib.util.spec_from_file_location(__name__, os.path.join(folder, "__init__.py"))
sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
`;
  return new Map(
    Object.entries(moduleFolders).map(([name, folder]) => [
      `${IMPORT_SHIMS}/${name}.py`,
      textFile(shim(folder)),
    ]),
  );
}
