"""One server's process. Any process can stop it, because all that is known of it is in files."""

from __future__ import annotations

import abc
import contextlib
import errno
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from service_plan import ServiceError

NOBODY = 65534
_WAIT_SECONDS = 120
_POLL_SECONDS = 0.005


def as_server() -> dict[str, Any]:
    """For `subprocess`. PostgreSQL refuses root, and the tests' variables must not configure a server."""
    env = {name: os.environ[name] for name in ("PATH", "FEATCARVE_RUN") if name in os.environ}
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    return {"env": {**env, "LC_ALL": "C", "TZ": "UTC"}, "cwd": "/", **user}


def run_tool(argv: Sequence[str | Path], **streams: Any) -> None:
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **streams, **as_server()}
    result = subprocess.run(argv, check=False, **options)
    if result.returncode != 0:
        raise ServiceError(f"{Path(argv[0]).name} failed: {_last_lines(result.stderr)}")


class Server(abc.ABC):
    title: str
    program_names: tuple[str, ...]
    # The signal after which the data is whole, and the fastest that leaves nothing behind in the system.
    save_signal: signal.Signals
    quit_signal: signal.Signals
    # What it logs for each client.
    connection_words: bytes

    def __init__(self, service: dict[str, Any], live: Path, folder: str | None) -> None:
        self.service, self.port = service, int(service["port"])
        self.data = live / "data" / service["name"]
        self._log, self._pid = (live / f"{service['name']}.{end}" for end in ("log", "pid"))
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    @abc.abstractmethod
    def command(self) -> list[str]:
        """Makes what the server needs in order to start, and gives the command that starts it."""

    def is_ready(self, log: bytes) -> bool:
        return b"ready to accept connections" in log.lower()

    def usual_folders(self) -> list[str]:
        return []

    def program(self) -> Path:
        folders = [self._folder, os.environ.get("PATH"), os.defpath, *self.usual_folders()]
        for name in self.program_names:
            if found := shutil.which(name, path=os.pathsep.join(filter(None, folders))):
                return Path(found)
        raise ServiceError(f"{self.title} is not installed: there is no {self.program_names[0]}.")

    def addresses(self) -> list[str]:
        """The loopback's addresses. If another server has the port, the tests would reach that one."""
        free = []
        for family, address in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
            try:
                with socket.socket(family) as trial:
                    trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                    trial.bind((address, self.port))
                free.append(address)
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    raise self.taken() from None
                if family == socket.AF_INET:
                    raise ServiceError(f"{self.title} cannot have port {self.port}: {error}") from None
        return free

    def taken(self) -> ServiceError:
        return ServiceError(
            f"{self.title} needs port {self.port}, and another server has it. "
            "Stop that server, or run the tests in a sandbox that has a network of its own."
        )

    def start(self, detach: bool) -> None:
        command = self.command()
        with open(self._log, "wb") as log, open(self._pid, "w") as pid:
            # The server and its children inherit the lock, so it is free once the last of them is gone.
            fcntl.flock(pid, fcntl.LOCK_EX)
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid.fileno()],
                start_new_session=detach,
                **as_server(),
            )
            pid.write(str(self._process.pid))

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _WAIT_SECONDS
        while not self.is_ready(self._log.read_bytes()):
            if not self._process or self._process.poll() is not None or time.monotonic() > deadline:
                raise ServiceError(f"{self.title} did not start: {_last_lines(self._log.read_bytes())}")
            time.sleep(_POLL_SECONDS)

    def stop(self, save: bool) -> None:
        if self._is_running():
            with contextlib.suppress(ProcessLookupError, ValueError):
                os.kill(int(self._pid.read_text()), self.save_signal if save else self.quit_signal)
        deadline = time.monotonic() + _WAIT_SECONDS
        while self._is_running():
            if time.monotonic() > deadline:
                raise ServiceError(f"{self.title} did not stop.")
            time.sleep(_POLL_SECONDS)

    def is_untouched(self) -> bool:
        return self._is_running() and self.connection_words not in self._log.read_bytes()

    def _is_running(self) -> bool:
        try:
            with open(self._pid) as pid:
                fcntl.flock(pid, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


def _last_lines(output: bytes) -> str:
    return " ".join(output.decode(errors="replace").strip().splitlines()[-3:]) or "it gave no reason"
