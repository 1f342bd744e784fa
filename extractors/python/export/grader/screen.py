"""Takes out of a solution what would change the tests, or how they run."""

from __future__ import annotations

import pkgutil
import posixpath
import re
import sys
from pathlib import PurePosixPath
from typing import NamedTuple

from exam import Exam, File

_LOADED_UNASKED = re.compile(r"\.(pyc|pth)$|([.-]dist-info|egg-info|\.egg|\.egg-link)(/|$)")
_START_UP_MODULES = frozenset({"conftest", "sitecustomize", "usercustomize", "featcarve_probe"})
_MODULE = re.compile(r"(.*?)(/__init__)?(\.py|(\.[^./]+)?\.so)", re.DOTALL)


class Screened(NamedTuple):
    files: dict[str, File]
    added: list[str]
    ignored: list[str]


def screen(exam: Exam, original: dict[str, File], solution: dict[str, File]) -> Screened:
    before = {**original, **exam.hidden}
    fixed = {*exam.protected, *exam.hidden}
    taken = _taken_modules(exam, before)

    def is_ignored(path: str) -> bool:
        if path in fixed or path in exam.reference:
            return path in fixed
        match = _MODULE.fullmatch(path)
        # A link may lead to a package.
        is_link = path in solution and solution[path].mode == "symlink"
        module = match[1] if match else path if is_link else ""
        return bool(
            _LOADED_UNASKED.search(path)
            or posixpath.basename(module) in _START_UP_MODULES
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
    return Screened(files, sorted(accepted - {*before, *exam.reference}), sorted(ignored))


def _taken_modules(exam: Exam, before: dict[str, File]) -> set[str]:
    """Where a new module would be imported in place of a test's, an installed one or a standard one."""
    tests = [path for path in [*exam.protected, *exam.hidden] if path.endswith(".py")]
    # pytest puts a test's folder on the path, unless that is a package.
    beside_tests = {posixpath.dirname(path) for path in tests}
    roots = {".", exam.cwd, *exam.import_roots}
    roots |= {folder for folder in beside_tests if posixpath.join(folder, "__init__.py") not in before}
    names = {*sys.builtin_module_names, *(module.name for module in pkgutil.iter_modules(sys.path[1:]))}
    installed = {posixpath.normpath(posixpath.join(root, name)) for root in roots for name in names}
    return installed | {path.removesuffix(".py") for path in tests}


def _parents(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(path).parents]
