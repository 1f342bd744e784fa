"""The server's tasks, and grading."""

from __future__ import annotations

import io
import os
import tarfile
from pathlib import Path
from typing import cast
from urllib.parse import quote

from .answers import Health, Persona, Result, Spec, Statement, Task
from .episode import Episode, NewEpisode
from .transport import Transport


class Client:
    """A `featcarve serve`. Every failed request raises `FeatcarveError`.

    `token` defaults to `FEATCARVE_TOKEN`. `timeout` is the seconds to wait for an answer, which include the
    queue and a first install. A request that finds the server busy is sent again for `patience` seconds.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8642",
        *,
        token: str | None = None,
        timeout: float | None = 3600,
        patience: float = 600,
    ) -> None:
        self._transport = Transport(url, token or os.environ.get("FEATCARVE_TOKEN"), timeout, patience)

    def health(self) -> Health:
        return cast(Health, self._transport.call("GET", "/health"))

    def tasks(self, *, split: str | None = None, level: int | None = None) -> list[Task]:
        return cast("list[Task]", self._transport.call("GET", "/tasks", split=split, level=level)["tasks"])

    def task(self, instance_id: str, *, spec: Spec | None = None, interface: bool = True) -> Statement:
        """A task with its statement."""
        return cast(
            Statement, self._transport.call("GET", _path(instance_id), spec=spec, interface=interface)
        )

    def checkout(
        self,
        instance_id: str,
        folder: str | os.PathLike[str],
        *,
        spec: Spec | None = None,
        interface: bool = True,
    ) -> Path:
        """Writes a task's workspace, a git repository with one commit, into a new or empty folder."""
        target = Path(folder)
        if target.exists() and any(target.iterdir()):
            raise FileExistsError(f"{target} is not empty. Choose a new or empty folder.")
        if not hasattr(tarfile, "tar_filter"):
            raise RuntimeError("This Python cannot unpack an archive safely. Upgrade it.")
        data = self._transport.fetch("GET", f"{_path(instance_id)}/workspace", spec=spec, interface=interface)
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            # It writes nothing outside the folder, and unlike "data" it keeps a repository's symlinks.
            archive.extractall(target, filter="tar")
        return target

    def grade(self, instance_id: str, patch: str | bytes) -> Result:
        """Grades a diff against the workspace's commit, as `featcarve eval` does."""
        text = patch.decode(errors="surrogateescape") if isinstance(patch, bytes) else patch
        return cast(Result, self._transport.call("POST", "/grade", instance_id=instance_id, model_patch=text))

    def open(
        self,
        instance_id: str,
        *,
        spec: Spec | None = None,
        interface: bool = True,
        persona: Persona | None = None,
    ) -> NewEpisode:
        """Opens an episode: a sandbox with the task's workspace and environment."""
        opened = self._transport.call(
            "POST", "/episodes", instance_id=instance_id, spec=spec, interface=interface, persona=persona
        )
        return NewEpisode(self._transport, opened)

    def episode(self, id: str) -> Episode:
        """An episode that is open already."""
        return Episode(self._transport, id)


def _path(instance_id: str) -> str:
    return f"/tasks/{quote(instance_id, safe='')}"
