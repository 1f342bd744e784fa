"""PostgreSQL, set up for tests: it trusts everyone, and never syncs its data."""

from __future__ import annotations

import contextlib
import glob
import os
import signal
import socket
import sys
from pathlib import Path

from server import Server, run_tool

# Where clients look when they are given no host.
_SOCKET_FOLDERS = ("/tmp", "/var/run/postgresql")

_SETTINGS = (
    "fsync=off",
    "synchronous_commit=off",
    "full_page_writes=off",
    # It would change query plans, and so the order of rows, at times that differ from run to run.
    "autovacuum=off",
    "shared_buffers=32MB",
    # A container's /dev/shm is small.
    "dynamic_shared_memory_type=mmap",
    "max_connections=200",
    "max_prepared_transactions=10",
    "log_connections=on",
    "log_min_error_statement=panic",
)


class Postgres(Server):
    title = "PostgreSQL"
    program_names = ("postgres",)
    save_signal = signal.SIGINT
    quit_signal = signal.SIGQUIT
    connection_words = b"connection received"

    def usual_folders(self) -> list[str]:
        return sorted(glob.glob("/usr/lib/postgresql/[0-9][0-9]/bin"), reverse=True)

    def command(self) -> list[str]:
        addresses = self.addresses()
        self._clear_sockets()
        if not self.data.exists():
            self.create()
        folders = [folder for folder in _SOCKET_FOLDERS if _is_open_to_all(folder)]
        settings = [
            *_SETTINGS,
            f"port={self.port}",
            f"listen_addresses={','.join(addresses)}",
            f"unix_socket_directories={','.join(folders)}",
        ]
        return [str(self.program()), "-D", str(self.data), *(f"--{setting}" for setting in settings)]

    def is_ready(self, log: bytes) -> bool:
        # It starts even if only one of its addresses is free.
        if b"Address already in use" in log:
            raise self.taken()
        return super().is_ready(log)

    def create(self) -> None:
        postgres = self.program()
        locale = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", f"--locale={locale}"]
        initdb = postgres.resolve().with_name("initdb")
        run_tool([initdb, *options, "--no-sync", "--wal-segsize=1", "-D", self.data])
        # A statement that fails, as for a name that exists, does not stop the others.
        statements = [
            *(f"CREATE ROLE {_identifier(name)} SUPERUSER LOGIN\n" for name in self.service["users"]),
            *(f"CREATE DATABASE {_identifier(name)}\n" for name in self.service["databases"]),
        ]
        single = ["--single", "-D", str(self.data), *(f"--{setting}" for setting in _SETTINGS), "postgres"]
        run_tool([postgres, *single], input="".join(statements).encode())

    def _clear_sockets(self) -> None:
        """A killed server leaves a lock with its process id, which another process may have by now."""
        for folder in _SOCKET_FOLDERS:
            path = f"{folder}/.s.PGSQL.{self.port}"
            with socket.socket(socket.AF_UNIX) as trial:
                if os.path.exists(path) and trial.connect_ex(path) == 0:
                    raise self.taken()
            if _is_open_to_all(folder):
                with contextlib.suppress(OSError):
                    Path(f"{path}.lock").unlink()


def _is_open_to_all(folder: str) -> bool:
    return os.access(folder, os.W_OK) and (os.geteuid() != 0 or bool(os.stat(folder).st_mode & 0o002))


def _identifier(name: str) -> str:
    """Every character as an escape, so that none can end the name or the line."""
    return 'U&"' + "".join(f"\\+{ord(character):06X}" for character in name) + '"'
