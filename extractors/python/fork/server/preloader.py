"""Loads pytest and third-party packages once, and then forks for each command that the supervisor sends.

It is given as text to `python -c`, so it stands alone. A fork continues as `python -c` would have started.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import importlib
import json
import os
import random
import signal
import socket
import sys
import warnings
from collections.abc import Callable, Iterable
from importlib import metadata
from importlib.machinery import PathFinder
from typing import Any

_SECONDS_TO_LOAD = 120
_SET_DUMPABLE = 4


class Lookups:
    """Notes each top-level module that is looked for, found or not. The project might have provided it."""

    def __init__(self) -> None:
        self.names = {"sitecustomize", *(name.partition(".")[0] for name in sys.modules)}

    def find_spec(self, name: str, *_: object) -> None:
        self.names.add(name.partition(".")[0])


def preload(names: Iterable[str], project: set[str]) -> set[str]:
    """Gives the names that were looked for."""
    lookups: Any = Lookups()
    sys.meta_path.insert(0, lookups)
    packages: dict[str, list[str]] = {}
    for name in names:
        packages.setdefault(name.partition(".")[0], []).append(name)
    for package, modules in packages.items():
        if package not in project:
            _keep_if(lambda: _loads_cleanly(modules, lookups, project))  # noqa: B023
    sys.meta_path.remove(lookups)
    return set(lookups.names)


def list_plugins() -> list[str]:
    entries = (entry for distribution in metadata.distributions() for entry in distribution.entry_points)
    return sorted(entry.value.partition(":")[0].strip() for entry in entries if entry.group == "pytest11")


def _keep_if(attempt: Callable[[], bool]) -> None:
    """An import cannot be undone, so a fork tries it. Whichever process is in the right state goes on."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(reader)
        signal.alarm(_SECONDS_TO_LOAD)
        with contextlib.suppress(BaseException):
            if attempt():
                signal.alarm(0)
                os.write(writer, b".")
                os.close(writer)
                return
        os._exit(0)
    os.close(writer)
    if os.read(reader, 1):
        os._exit(0)
    os.close(reader)
    os.waitpid(child, 0)


def _loads_cleanly(modules: list[str], lookups: Lookups, project: set[str]) -> bool:
    before, known = _unforkable_state(), set(lookups.names)
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        for module in modules:
            # As `from` does it, since the last name may be a function or a class.
            parent, _, name = module.rpartition(".")
            __import__(parent or name, fromlist=[name] if parent else [])
    # A suite may turn warnings into errors, so those of an import must come where pytest sees them.
    return not warned and not (lookups.names - known) & project and _unforkable_state() == before


def _unforkable_state() -> list[object]:
    """A fork has no threads, shares its open files with every other, and finds the temp folder emptied."""
    # Libraries that are safe to fork, such as OpenBLAS, end their threads when they see one.
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
    places = [sorted(os.listdir(folder)) for folder in ("/proc/self/task", "/proc/self/fd", "/tmp")]
    return [places, os.getcwd()]


def excuse_rewriting() -> None:
    """pytest warns if it is too late to rewrite a plugin's `assert`s, though that only changes messages."""
    hook = getattr(sys.modules.get("_pytest.assertion.rewrite"), "AssertionRewritingHook", None)
    if hook and (warn := getattr(hook, "_warn_already_imported", None)):
        loaded = set(sys.modules)
        hook._warn_already_imported = lambda self, name: None if name in loaded else warn(self, name)


def serve(channel: socket.socket) -> dict[str, Any]:
    """Returns in a fork, with its request."""
    while True:
        _, streams, _, _ = socket.recv_fds(channel, 1, 2)
        if not streams:
            os._exit(0)
        with channel.makefile("rb") as lines:
            request: dict[str, Any] = json.loads(lines.readline())
        child = os.fork()
        if child == 0:
            channel.close()
            for number, stream in enumerate(streams, 1):
                os.dup2(stream, number)
        for stream in streams:
            os.close(stream)
        if child == 0:
            return request
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        channel.sendall(b"%d\n" % (code if code >= 0 else 128 - code))


def is_shadowed(names: set[str], folders: list[str]) -> bool:
    """Whether one of these modules would have been imported from the workspace."""
    for folder in filter(os.path.isdir, folders):
        for name in names & {entry.partition(".")[0] for entry in os.listdir(folder)}:
            spec = PathFinder.find_spec(name, [folder])
            # A plain folder yields to any real package.
            if spec and (spec.origin or not getattr(sys.modules.get(name), "__file__", None)):
                return True
    return False


def main() -> None:
    channel = socket.socket(fileno=int(sys.argv[2]))
    with channel.makefile("rb") as lines:
        plan = json.loads(lines.readline())
    with open(os.devnull, "wb") as nowhere:
        for number in (1, 2):
            os.dup2(nowhere.fileno(), number)
    # The probe is there, and nothing of the workspace.
    sys.path[0] = os.path.join(plan["root"], plan["probe"])
    gc.disable()
    if plan["shared"]:
        importlib.import_module("featcarve_probe.bytecode").cache_imports(
            f"{plan['root']}/cache", sys.path[0]
        )
    modules = [*plan["modules"], *(list_plugins() if plan["plugins"] else [])]
    looked_for = preload(modules, set(plan["project"]))
    del sys.path[0]
    set_by_packages = {name: value for name, value in os.environ.items() if plan["env"].get(name) != value}
    excuse_rewriting()
    generators = [each for each in gc.get_objects() if type(each) is random.Random]
    # A collection writes to every object, which makes each fork copy them.
    gc.freeze()
    gc.enable()
    sys.stdout.flush()
    sys.stderr.flush()
    prctl = ctypes.CDLL(None).prctl
    # So that no command can trace this process, or write to its memory.
    prctl(_SET_DUMPABLE, 0)
    channel.sendall(b"%d\n" % os.getpid())

    request = serve(channel)
    prctl(_SET_DUMPABLE, 1)
    os.setsid()
    roots = [root for root in request["env"].get("PYTHONPATH", "").split(":") if root]
    if not os.path.isdir(request["cwd"]) or is_shadowed(looked_for, [request["cwd"], *roots]):
        os.execve(request["argv"][0], request["argv"], request["env"])
    os.chdir(request["cwd"])
    os.environ.update({**request["env"], **set_by_packages})
    sys.path[:0] = ["", *dict.fromkeys(os.path.abspath(root) for root in roots)]
    sys.path_importer_cache.clear()
    # Or a test that is flaky by chance would go the same way in every fork.
    for generator in generators:
        generator.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    program, *arguments = request["fork"]
    sys.argv[:] = ["-c", *arguments]
    exec(compile(program, "<string>", "exec", dont_inherit=True), vars(sys.modules["__main__"]))


if __name__ == "__main__":
    main()
