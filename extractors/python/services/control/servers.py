"""A plan's servers, which always start from a saved state."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from postgres_server import Postgres
from redis_server import Redis
from server import NOBODY, Server, run_tool
from service_plan import Plan

# The servers' data as set-up left it, and the empty databases that `write_seed` makes.
_SAVED = "saved.tar"
_SEED = "seed.tar.gz"


class Servers:
    def __init__(self, plan: Plan) -> None:
        self._folder = plan.folder
        ports = "-".join(str(int(service["port"])) for service in plan.services)
        # Root's servers run as nobody, who may not enter root's folders.
        self._live = Path(f"/tmp/featcarve-servers-{ports}") if os.geteuid() == 0 else plan.folder / "live"
        self._all: list[Server] = [
            (Postgres if service["name"] == "postgresql" else Redis)(
                service, self._live, plan.programs.get(service["name"])
            )
            for service in plan.services
        ]
        # Marks the live folder as this plan's, so that another plan's servers are never stopped.
        self._claim = plan.folder / "started"

    def client_folders(self) -> list[str]:
        return [str(server.program().parent) for server in self._all]

    def write_seed(self) -> None:
        """PostgreSQL's empty databases, which take longer to make than to unpack."""
        self._live = self._live.with_name(f"featcarve-seed-{os.getpid()}")
        self._make_live()
        try:
            for server in self._all:
                if isinstance(server, Postgres):
                    server.data = self._live / "data" / server.data.name
                    server.create()
            (self._folder / "out").mkdir()
            self._pack("-czf", self._folder / "out" / _SEED)
        finally:
            shutil.rmtree(self._live, ignore_errors=True)

    def start(self, detach: bool = False) -> None:
        if not self._all:
            return
        self.stop()
        # Before any file is touched: the live folder may belong to the server that has the port.
        for server in self._all:
            server.addresses()
        self._make_live()
        self._claim.touch()
        for name, flags in ((_SAVED, "-xf"), (_SEED, "-xzf")):
            if (self._folder / name).exists():
                with open(self._folder / name, "rb") as archive:
                    run_tool(["tar", flags, "-", "-C", self._live], stdin=archive)
                break
        for server in self._all:
            server.start(detach)
        for server in self._all:
            server.wait_until_ready()

    def reset(self) -> bool:
        """Restores the saved data. Tells whether that took a restart."""
        if all(server.is_untouched() for server in self._all):
            return False
        self.start()
        return True

    def stop(self, save: bool = False) -> None:
        if not self._claim.exists():
            return
        for server in self._all:
            server.stop(save)
        if save:
            self._pack("-cf", self._folder / _SAVED)
        shutil.rmtree(self._live, ignore_errors=True)
        self._claim.unlink()

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        try:
            self.start()
            yield
        finally:
            self.stop()

    def _make_live(self) -> None:
        shutil.rmtree(self._live, ignore_errors=True)
        for folder in (self._live, self._live / "data"):
            folder.mkdir(mode=0o700)
            if os.geteuid() == 0:
                os.chown(folder, NOBODY, NOBODY)

    def _pack(self, flags: str, path: Path) -> None:
        with open(path, "wb") as archive:
            run_tool(["tar", flags, "-", "-C", self._live, "data"], stdout=archive)
