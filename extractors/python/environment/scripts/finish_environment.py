"""Leaves an environment with the locked packages, the project's metadata and nothing else."""

from __future__ import annotations

import compileall
import re
import shutil
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from exchange import SITE_PACKAGES, SOURCE, serve
from launchers import BIN, write_launcher

# Python reads a virtual environment's .pth files twice, hence the mark on `sys`.
STARTUP_HOOK = (
    "import os, sys; (lambda path: path and not hasattr(sys, '_featcarve_startup') and ("
    "setattr(sys, '_featcarve_startup', path), exec(compile("
    "(lambda file: (file.read(), file.close())[0])(open(path, 'rb')), path, 'exec'), "
    "{'__name__': 'featcarve_startup', '__file__': path})"
    "))(os.environ.get('FEATCARVE_STARTUP'))\n"
)


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def files_of(dist: metadata.Distribution) -> set[Path]:
    return {Path(str(file.locate())).resolve() for file in dist.files or []}


def remove_unlocked(locked: set[str]) -> None:
    """Undoes what the user's commands installed beyond the lock, above all the project."""
    kept: set[Path] = set()
    unwanted: set[Path] = set()
    for dist in metadata.distributions(path=[str(SITE_PACKAGES)]):
        is_locked = normalize(dist.metadata["Name"]) in locked
        (kept if is_locked else unwanted).update(files_of(dist))
    prefix, site_packages = Path(sys.prefix).resolve(), SITE_PACKAGES.resolve()
    for file in unwanted - kept:
        if file.is_relative_to(prefix):
            delete(file)
            for bytecode in file.parent.glob(f"__pycache__/{file.stem}.*.pyc"):
                delete(bytecode)
    for folder in sorted(site_packages.rglob("*"), reverse=True):
        if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
            folder.rmdir()
    for path in site_packages.iterdir():
        is_link = path.suffix == ".pth" and bytes(SOURCE) in path.read_bytes()
        if is_link or path.suffix in (".egg", ".egg-link"):
            delete(path)
    if "pip" not in locked:
        for launcher in ("pip", "pip3"):
            delete(BIN / launcher)


def describe_project(project: dict[str, Any]) -> None:
    name = normalize(project["name"]).replace("-", "_")
    label = re.sub(r"[^\w.+!-]", "_", f"{name}-{project['version']}")
    folder = SITE_PACKAGES / f"{label}.dist-info"
    folder.mkdir(exist_ok=True)
    files = {Path(name).name: text for name, text in project["metadata"].items()}
    files["RECORD"] = "".join(f"{folder.name}/{n},,\n" for n in [*files, "RECORD"])
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    for entry in metadata.PathDistribution(folder).entry_points:
        if entry.group in ("console_scripts", "gui_scripts"):
            write_launcher(entry.name, entry.value)


def finish(request: dict[str, Any]) -> None:
    remove_unlocked(set(request["locked"]))
    for project in request["projects"]:
        if project["metadata"]:
            describe_project(project)
    (SITE_PACKAGES / "featcarve_startup.pth").write_text(STARTUP_HOOK, encoding="ascii")
    # Only what the installer has not compiled costs any time.
    compileall.compile_dir(SITE_PACKAGES, quiet=2)


if __name__ == "__main__":
    serve(finish)
