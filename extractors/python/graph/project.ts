import type { Module } from '../syntax/statement.js';
import { type Links, link } from './links.js';
import { Resolver } from './resolver.js';
import type { ModuleFolders, Role } from './roles.js';
import { buildSymbolTable, type SymbolTable } from './symbols.js';
import { markTraits } from './traits.js';

interface ProjectFiles {
  modules: ReadonlyMap<string, Module>;
  /** Every Python file, parsed or not. */
  paths: readonly string[];
  importRoots: readonly string[];
  moduleFolders?: ModuleFolders;
  roleOf(file: string): Role;
}

/** A project's modules, with every name resolved. */
export interface LinkedModules extends Required<ProjectFiles>, SymbolTable, Links {
  resolver: Resolver;
}

export function linkModules(files: ProjectFiles): LinkedModules {
  const { modules, paths, importRoots, moduleFolders = {}, roleOf } = files;
  const table = buildSymbolTable(modules.values(), (file) => (roleOf(file) === 'test' ? 'test' : 'source'));
  const resolver = new Resolver(table, importRoots, paths, moduleFolders);
  const links = link(table, resolver);
  markTraits(table, resolver, links);
  return { ...files, ...table, ...links, resolver, moduleFolders };
}
