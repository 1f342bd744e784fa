import { loadParser } from '../../extractors/python/syntax/parser.js';

// Many tests call the code that reads and edits Python directly, with no codebase to load the parser for them.
await loadParser();
