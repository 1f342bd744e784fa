"""Makes child interpreters import the workspace, and report to the test that started them."""

from __future__ import annotations

import functools
import itertools
import os
import subprocess
import sys
from typing import TYPE_CHECKING, Any

from .job import read_job

if TYPE_CHECKING:
    from .recorder import Recorder

# A `.pth` file in the environment runs the script that this variable names.
STARTUP = "FEATCARVE_STARTUP"
_SCRIPT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup.py")
# The environment's own commands, such as the project's.
_PROGRAMS = frozenset(os.listdir(os.path.dirname(sys.executable)))

_recorder: Recorder | None = None


def follow(recorder: Recorder) -> None:
    global _recorder
    _recorder = recorder


def pass_probe_on() -> None:
    """Also to a Python child whose test gives it an environment of its own."""
    os.environ[STARTUP] = _SCRIPT
    original = subprocess.Popen.__init__

    @functools.wraps(original)
    def start(process: Any, *positional: Any, **options: Any) -> None:
        words = _python_command(positional[0] if positional else options.get("args"))
        if words:
            env = os.environ if options.get("env") is None else options["env"]
            options["env"] = {**env, STARTUP: _SCRIPT}
            if _recorder and _skips_site(words):
                _recorder.mark_incomplete()
        original(process, *positional, **options)

    subprocess.Popen.__init__ = start  # type: ignore[method-assign,assignment]


def join_parent() -> None:
    job = read_job()
    sys.path.extend(root for root in job.import_roots if root not in sys.path)
    if job.trace and _recorder is None:
        from .recorder import Recorder

        follow(Recorder(job.workspace, job.output, is_child=True))


def _python_command(command: object) -> list[str]:
    """The words from the Python program on, also where a shell or `env` starts it."""
    parts = command if isinstance(command, (list, tuple)) else [command]
    words = " ".join(
        os.fsdecode(part) for part in parts if isinstance(part, (str, bytes, os.PathLike))
    ).split()
    return list(itertools.dropwhile(lambda word: not _is_python_program(word), words))


def _is_python_program(word: str) -> bool:
    program = os.path.basename(word.strip("'\""))
    return program.startswith("python") or program in _PROGRAMS


def _skips_site(words: list[str]) -> bool:
    for word in words[1:]:
        if word in ("-c", "-m") or not word.startswith("-"):
            break
        if word[1:].isalpha() and "S" in word and word[1] not in "WX":
            return True
    return False
