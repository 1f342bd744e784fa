"""Makes a workspace a repository with one commit, as `checkout` does for an agent."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from service_plan import ServiceError

# These must agree with dataset/checkout.ts and tree/git-objects.ts.
_ATTRIBUTES = "* -text !eol -ident !filter !working-tree-encoding !diff\n"
_COMMIT = b"""commit refs/heads/main
committer featcarve <featcarve@example.invalid> 946684800 +0000
data 15
Initial commit

"""
_CONFIG = "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tautocrlf = false\n"
# Its objects last for one run, so they are neither compressed, unpacked nor synced.
_FAST = ["-c", "pack.compression=0", "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none"]


def commit_workspace(workspace: Path, untracked: list[str]) -> None:
    """The bytes go straight to the object store, so no ignore rule, attribute or hook has a say."""
    if not shutil.which("git"):
        return
    folder = workspace / ".git"
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("objects", "refs/heads", "refs/tags", "info"):
        (folder / name).mkdir(parents=True)
    (folder / "HEAD").write_text("ref: refs/heads/main\n")
    (folder / "config").write_text(_CONFIG)
    (folder / "info/attributes").write_text(_ATTRIBUTES)
    (folder / "info/exclude").write_bytes(ignore_patterns(untracked))

    stream = b"".join([_COMMIT, *_entries(workspace, "", frozenset(untracked))])
    _git(workspace, ["fast-import", "--quiet", "--depth=0"], stream)
    _git(workspace, ["read-tree", "main"])
    _git(workspace, ["update-index", "-q", "--refresh"])


def ignore_patterns(paths: list[str]) -> bytes:
    escaped = (re.sub(r"[\r\n]", "?", re.sub(r"[\\*?[ ]", r"\\\g<0>", path)) for path in paths)
    return os.fsencode("".join(f"/{path}\n" for path in escaped))


def _entries(folder: Path, prefix: str, untracked: frozenset[str]) -> Iterator[bytes]:
    for entry in list(os.scandir(folder)):
        path = prefix + entry.name
        if entry.name.lower() == ".git" or path in untracked:
            continue
        if entry.is_symlink():
            mode, content = b"120000", os.fsencode(os.readlink(entry))
        elif entry.is_dir():
            yield from _entries(Path(entry), f"{path}/", untracked)
            continue
        else:
            mode, content = b"100755" if entry.stat().st_mode & 0o100 else b"100644", Path(entry).read_bytes()
        quoted = os.fsencode(re.sub(r'["\\]', r"\\\g<0>", path).replace("\n", "\\n"))
        yield b'M %s inline "%s"\ndata %d\n%s\n' % (mode, quoted, len(content), content)


def _git(workspace: Path, arguments: list[str], stream: bytes = b"") -> None:
    env = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", *_FAST, *arguments]
    result = subprocess.run(command, cwd=workspace, env=env, input=stream, capture_output=True, check=False)
    if result.returncode != 0:
        cause = " ".join(result.stderr.decode(errors="replace").splitlines()[:2])
        raise ServiceError(f"git could not commit the workspace: {cause}")
