"""Lists what is installed, and the folders of the repository that imports lead to."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from exchange import SOURCE, serve


def in_source(path: str | Path) -> str | None:
    resolved = Path(path).resolve()
    if not resolved.is_relative_to(SOURCE):
        return None
    return resolved.relative_to(SOURCE).as_posix()


def origin_of(dist: metadata.Distribution) -> dict[str, str] | None:
    direct = json.loads(dist.read_text("direct_url.json") or "{}")
    url = direct.get("url", "")
    if not url:
        # `setup.py develop` leaves its metadata beside the packages.
        home = Path(str(dist.locate_file(""))).resolve()
        folders = (f for f in (home, *home.parents) if (f / "setup.py").exists())
        location = in_source(next(folders, "/")) if in_source(home) else None
        return {"kind": "folder", "location": location} if location else None
    if url.startswith("file:"):
        location = in_source(unquote(urlsplit(url).path))
        kind = "folder" if "dir_info" in direct else "archive"
        return {"kind": kind, "location": location} if location else None
    if "vcs_info" in direct:
        url = f"{direct['vcs_info']['vcs']}+{url}@{direct['vcs_info']['commit_id']}"
    if "subdirectory" in direct:
        url += f"#subdirectory={direct['subdirectory']}"
    return {"kind": "url", "location": url}


def provided_by(dist: metadata.Distribution) -> list[str]:
    files = {file for file in dist.files or [] if file.suffix == ".py"}
    packages = {file.parent for file in files if file.name == "__init__.py"}
    return sorted(
        file.as_posix()
        for file in files
        if packages.isdisjoint(file.parent.parents if file.name == "__init__.py" else file.parents)
    )


def metadata_of(dist: metadata.Distribution) -> dict[str, str]:
    text = dist.read_text("METADATA") or dist.read_text("PKG-INFO") or ""
    # What follows the headers is the README, which may show the feature that a task removes.
    headers = text.partition("\n\n")[0].rstrip("\n") + "\n"
    if "\nRequires-Dist:" not in headers:
        headers += "".join(f"Requires-Dist: {line}\n" for line in dist.requires or [])
    files = {"METADATA": headers}
    for name in ("entry_points.txt", "top_level.txt"):
        if content := dist.read_text(name):
            files[name] = content
    return files


def describe(dist: metadata.Distribution) -> dict[str, object]:
    origin = origin_of(dist)
    is_local = origin is not None and origin["kind"] == "folder"
    return {
        "name": dist.metadata["Name"],
        "version": dist.version,
        "requires": dist.requires or [],
        "origin": origin,
        "provides": provided_by(dist),
        "metadata": metadata_of(dist) if is_local else {},
    }


def module_homes() -> Iterator[Path]:
    """Some editable installs use an import hook, so each name in the source is looked up."""
    names: set[str] = set()
    for _, folders, files in os.walk(SOURCE):
        names.update(folders, (file[:-3] for file in files if file.endswith(".py")))
    for name in sorted(filter(str.isidentifier, names)):
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            continue
        if spec is None:
            continue
        for location in spec.submodule_search_locations or [spec.origin or ""]:
            path = Path(location)
            if path.is_absolute() and path.name.partition(".")[0] == name:
                yield path.parent


def renamed_packages() -> Iterator[tuple[str, str]]:
    """A build may give a folder any name, as with setuptools' `package_dir`."""
    for dist in metadata.distributions():
        names = (dist.read_text("top_level.txt") or "").split() if origin_of(dist) else []
        for name in filter(str.isidentifier, names):
            spec = importlib.util.find_spec(name)
            if not (spec and spec.origin and spec.submodule_search_locations):
                continue
            home = Path(spec.origin).parent
            if home.name != name and (folder := in_source(home)):
                yield name, folder


def take_inventory(_: None) -> dict[str, object]:
    homes = [*map(Path, sys.path), *module_homes()]
    roots = (in_source(home) for home in homes if home.is_dir())
    return {
        "distributions": [describe(d) for d in metadata.distributions() if d.version],
        "roots": list(dict.fromkeys(filter(None, roots))),
        "moduleFolders": dict(renamed_packages()),
    }


if __name__ == "__main__":
    serve(take_inventory)
