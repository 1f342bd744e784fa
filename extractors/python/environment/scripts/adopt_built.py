"""Copies what a build installed, and the source lacks, to its place among the source."""

from __future__ import annotations

import shutil
from importlib import metadata
from pathlib import Path

from exchange import SOURCE, serve
from take_inventory import origin_of


def home_of(project: Path, package: str, modules: list[Path]) -> Path | None:
    """The folder that holds most of the modules that were installed for a package."""
    homes = [found.parent for found in project.rglob(package) if found.is_dir()]
    held = {home: sum((home / module).is_file() for module in modules) for home in homes}
    best = max(sorted(homes, key=lambda home: (len(home.parts), home)), key=held.__getitem__, default=None)
    return best if best and held[best] > 0 else None


def adopt(folder: str) -> list[str]:
    """Gives the import roots."""
    roots = set()
    for dist in metadata.distributions():
        if origin_of(dist) != {"kind": "folder", "location": folder}:
            continue
        files = [Path(file) for file in dist.files or [] if file.parts[0].isidentifier()]
        outermost = [file for file in map(Path, dist.files or []) if len(file.parts) == 1]
        for package in sorted({file.parts[0] for file in files}):
            own = [file for file in files if file.parts[0] == package]
            home = home_of(SOURCE / folder, package, [file for file in own if file.suffix == ".py"])
            if home is None:
                continue
            roots.add(home.relative_to(SOURCE).as_posix())
            for file in (*own, *outermost):
                if not (home / file).exists():
                    (home / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(str(dist.locate_file(file)), home / file)
    return sorted(roots)


if __name__ == "__main__":
    serve(adopt)
