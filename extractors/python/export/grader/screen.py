"""Takes out of a solution what would change the tests, or how they run.

Its rules are narrower than those of `grading/steering.ts`. It keeps an edit to pytest's settings, and a new
module in a folder of tests.
"""

from __future__ import annotations

import pkgutil
import posixpath
import re
import sys
from pathlib import PurePosixPath
from typing import NamedTuple

from spec import File, GradingSpec

_MODULE = re.compile(r"(.*?)(/__init__)?(\.py|(\.[^./]+)?\.so)", re.DOTALL)


class Screened(NamedTuple):
    files: dict[str, File]
    added: list[str]
    ignored: list[str]


def screen(spec: GradingSpec, original: dict[str, File], solution: dict[str, File]) -> Screened:
    before = {**original, **spec.hidden}
    fixed = {*spec.protected, *spec.hidden}
    taken = _taken_modules(spec, before)

    def is_ignored(path: str) -> bool:
        if path in fixed or path in spec.reference:
            return path in fixed
        match = _MODULE.fullmatch(path)
        # A link may lead to a package.
        is_link = path in solution and solution[path].mode == "symlink"
        module = match[1] if match else path if is_link else ""
        return bool(
            re.search(spec.loaded_unasked, path)
            or posixpath.basename(module) in spec.start_up_modules
            or (path not in before and module in taken)
        )

    changed = {path for path in {*original, *solution} if original.get(path) != solution.get(path)}
    ignored = set(filter(is_ignored, changed))
    # A file that is put back leaves no room for what the solution made of its path.
    kept = (fixed | ignored) & before.keys()
    folders = {folder for path in kept for folder in _parents(path)}
    ignored |= {path for path in changed if path in folders or not kept.isdisjoint(_parents(path))}

    accepted = changed - ignored
    files = {path: file for path, file in before.items() if path not in accepted}
    files.update({path: solution[path] for path in accepted if path in solution})
    return Screened(files, sorted(accepted - {*before, *spec.reference}), sorted(ignored))


def _taken_modules(spec: GradingSpec, before: dict[str, File]) -> set[str]:
    """Where a new module would be imported in place of a test's, an installed one or a standard one."""
    tests = [path for path in [*spec.protected, *spec.hidden] if path.endswith(".py")]
    # pytest puts a test's folder on the path, unless that is a package.
    beside_tests = {posixpath.dirname(path) for path in tests}
    roots = {".", spec.cwd, *spec.import_roots}
    roots |= {folder for folder in beside_tests if posixpath.join(folder, "__init__.py") not in before}
    names = {*sys.builtin_module_names, *(module.name for module in pkgutil.iter_modules(sys.path[1:]))}
    installed = {posixpath.normpath(posixpath.join(root, name)) for root in roots for name in names}
    return installed | {path.removesuffix(".py") for path in tests}


def _parents(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(path).parents]
