import { expect, test } from 'vitest';
import { rename } from '../../../../extractors/python/edit/cut.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { projectOf } from './project.js';

test.for([
  ['its slot', '__slots__ = (\n        "size",\n        "NAME",\n    )'],
  ['a look-up by name', 'def weigh(self):\n        return getattr(self, "NAME", 0)'],
  ['a keyword of its dataclass', 'def copy(self):\n        return Box(NAME=self.NAME)'],
  ['no keyword of another call', 'def link(self):\n        return url_for(_lid=self.NAME)'],
  ['no key that is spelt like it', 'def save(self):\n        return {"_lid": self.NAME}'],
])('a private field is renamed with %s', ([, member]) => {
  const source = (name: string) => `class Box:\n    NAME: int\n    ${member}\n`.replaceAll('NAME', name);
  const tree = treeOf({ 'm.py': source('_lid') });
  const renamed = rename(projectOf(tree), tree, new Set(['m.py::Box._lid']));
  expect(`${renamed.get('m.py')?.bytes}`).toBe(source('_renamed0'));
});

test("a function is renamed without another object's attribute of its name", () => {
  const source = (name: string) => `def ${name}(box):\n    return hasattr(box, "read") and box.read()\n`;
  const tree = treeOf({ 'm.py': source('read') });
  expect(`${rename(projectOf(tree), tree, new Set(['m.py::read'])).get('m.py')?.bytes}`).toBe(
    source('renamed0'),
  );
});
