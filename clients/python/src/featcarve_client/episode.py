"""One attempt at a task, in a sandbox on the server."""

from __future__ import annotations

from typing import cast
from urllib.parse import quote

from .answers import Answer, CommandOutcome, Opened, Prediction, Result
from .transport import FeatcarveError, Transport


class Episode:
    """An episode by its id, which is all that another process needs to go on with it."""

    def __init__(self, transport: Transport, id: str) -> None:
        self.id = id
        self._transport = transport
        self._path = f"/episodes/{quote(id, safe='')}"

    def run(self, command: str, *, stdin: str | None = None, timeout: float | None = None) -> CommandOutcome:
        """Runs a shell command in the workspace. Its writes last; its processes and variables do not."""
        answer = self._transport.call(
            "POST", f"{self._path}/run", command=command, stdin=stdin, timeout=timeout
        )
        return cast(CommandOutcome, answer)

    def ask(self, question: str) -> Answer:
        """Asks the oracle about what the statement leaves open."""
        return cast(Answer, self._transport.call("POST", f"{self._path}/ask", question=question))

    def prediction(self) -> Prediction:
        """The work so far, as a line for `featcarve eval`."""
        return cast(Prediction, self._transport.call("GET", f"{self._path}/prediction"))

    def grade(self) -> Result:
        """Grades the work so far in another sandbox. The episode stays open."""
        return cast(Result, self._transport.call("POST", f"{self._path}/grade"))

    def close(self) -> None:
        """Removes the sandbox. An episode that is gone already is no error."""
        try:
            self._transport.call("DELETE", self._path)
        except FeatcarveError as error:
            if error.kind != "no-episode":
                raise


class NewEpisode(Episode):
    """An episode that was just opened. As a context manager, it closes itself."""

    def __init__(self, transport: Transport, opened: Opened) -> None:
        super().__init__(transport, opened["id"])
        self.statement = opened["statement"]
        self.statement_file = opened["statement_file"]
        self.workdir = opened["workdir"]
        self.isolated = opened["isolated"]

    def __enter__(self) -> NewEpisode:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
