"""Takes out of a solution what would change the tests, or how they run.

The rules come with the grading spec. `evaluation/grade/` and `grading/steering.ts` apply them likewise.
"""

from __future__ import annotations

import importlib
import os
import pkgutil
import posixpath
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable

from folders import parents
from spec import File, GradingSpec

# New content by path, or None for a file that is deleted.
Edits = dict[str, "File | None"]

_MODULE = re.compile(r"(.*?)(\.py|(\.[^./]+)?\.(so|pyd))", re.DOTALL)
_MAX_LINKS = 40


def screen(
    spec: GradingSpec, original: dict[str, File], solution: dict[str, File]
) -> tuple[Edits, list[str]]:
    """Gives the edits that stand, and the paths of those that do not."""
    before = {**original, **spec.hidden}
    touched = [path for path in {*original, *solution} if original.get(path) != solution.get(path)]
    changes = {path: solution.get(path) for path in touched if solution.get(path) != before.get(path)}
    edits = dict(changes)
    while leaving := _leaving_links(apply_edits(original, edits), edits):
        edits = {path: file for path, file in edits.items() if path not in leaving}

    hits_tests = _collides_with([*spec.protected, *spec.hidden])
    edits = {path: file for path, file in edits.items() if not hits_tests(path)}
    steering = {path for path, file in edits.items() if _steers(spec, path, before.get(path), file)}
    # Putting a file back also drops whatever the solution put below its path.
    hits_restored = _collides_with(steering & before.keys())
    edits = {path: file for path, file in edits.items() if path not in steering and not hits_restored(path)}
    return edits, sorted(changes.keys() - edits.keys())


def apply_edits(files: dict[str, File], edits: Edits) -> dict[str, File]:
    return {path: file for path, file in {**files, **edits}.items() if file}


def _steers(spec: GradingSpec, path: str, old: File | None, new: File | None) -> bool:
    rules, lower = spec.rules, path.lower()
    if path in spec.reference_sha256:
        return False
    if re.search(rules["loaded_unasked"], lower):
        return True
    if posixpath.basename(lower) in rules["shared_settings"]:
        return _section(rules["pytest_settings"], lower, old) != _section(
            rules["pytest_settings"], lower, new
        )
    module = _module_at(lower, new)
    if module is None:
        return False
    name = posixpath.basename(module)
    if name in rules["start_up_modules"]:
        return True
    if old:
        return False
    if module in rules["test_modules"] or any(folder in rules["test_folders"] for folder in parents(module)):
        return True
    is_on_path = (posixpath.dirname(module) or ".") in rules["roots"]
    return is_on_path and (name in rules["top_level"] or name in _installed())


def _module_at(path: str, file: File | None) -> str | None:
    match = _MODULE.fullmatch(path)
    if not match:
        # A link may lead to a package.
        return path if file and file.mode == "symlink" else None
    return (posixpath.dirname(match[1]) or ".") if posixpath.basename(match[1]) == "__init__" else match[1]


def _section(pattern: str, path: str, file: File | None) -> list[str]:
    if file and path.endswith(".toml") and not _is_toml(file.content):
        return ["unreadable"]
    text = file.content.decode("latin-1").replace("\r", "") if file else ""
    return [section.strip() for section in re.findall(pattern, text, re.MULTILINE)]


def _is_toml(content: bytes) -> bool:
    try:
        # pytest brings `tomli` where Python has no parser.
        importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "tomli").loads(content.decode())
    except ImportError:
        return True
    except ValueError:
        return False
    return True


def _installed() -> set[str]:
    names = {module.name for module in pkgutil.iter_modules(sys.path[1:])}
    names.update(sys.builtin_module_names, getattr(sys, "stdlib_module_names", ()))
    return {name.lower() for name in names}


def _collides_with(paths: Iterable[str]) -> Callable[[str], bool]:
    """Whether a path is one of these files, a folder above one or a place below one, on any file system."""

    def fold(path: str) -> str:
        return unicodedata.normalize("NFC", path).lower()

    files = set(map(fold, paths))
    taken = files.union(*map(parents, files))
    return lambda path: fold(path) in taken or not files.isdisjoint(parents(fold(path)))


def _leaving_links(files: dict[str, File], edits: Edits) -> set[str]:
    links = [path for path, file in edits.items() if file and file.mode == "symlink"]
    return {path for path in links if not _stays_inside(files, path)}


def _stays_inside(files: dict[str, File], path: str) -> bool:
    """Follows a path as the system would: after a link, `..` is the parent of its target."""
    reached: list[str] = []
    ahead, links = path.split("/"), 0
    while ahead:
        name = ahead.pop(0)
        file = files.get("/".join([*reached, name]))
        if name == "..":
            if not reached:
                return False
            reached.pop()
        elif file and file.mode == "symlink":
            links += 1
            if links > _MAX_LINKS or file.content.startswith(b"/"):
                return False
            ahead[:0] = os.fsdecode(file.content).split("/")
        elif name not in ("", "."):
            reached.append(name)
    return True
