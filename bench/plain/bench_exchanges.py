"""Commands and requests: those that a statement shows, and those that a test makes.

A request is its method, path and query, and its answer is its status. Bodies and headers are left out,
and an answer that cannot be seen counts as the one shown. All of that favours the replay.
"""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from types import FrameType
from typing import Any
from urllib.parse import parse_qsl, unquote

from bench_markdown import Part, examples_in

_REQUEST = re.compile(
    r"^(?:# The same with ([^\n]*)\n)?([A-Z]+) (/[^\s?]*)\??(\S*)"
    r"(?:(?:(?!^[A-Z]+ /).)*?^(?:HTTP/\S+ )?(\d{3})\b)?",
    re.MULTILINE | re.DOTALL,
)
_SUBCOMMAND = re.compile(r"[a-z][\w-]*")


@dataclass
class Exchange:
    question: str
    answer: str | None = None
    # A test may call a subcommand directly, and give it only the words after its name.
    endings: tuple[str, ...] = ()

    def covers(self, other: Exchange) -> bool:
        is_answered = self.answer is None or other.answer is None or _fits(self.answer, other.answer)
        return is_answered and any(_fits(each, other.question) for each in (self.question, *self.endings))


def _fits(shown: str, text: str) -> bool:
    """An example has `…` for what varies or is too long."""
    pattern = ".*".join(re.escape(piece) for piece in "".join(shown.split()).split("…"))
    return re.fullmatch(pattern, "".join(text.split())) is not None


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def _command(arguments: list[str]) -> str:
    return "\0".join(["$", *arguments])


def _request(method: object, path: object, query: str) -> str:
    return f"{method} {path} {sorted(parse_qsl(query, keep_blank_values=True))}"


def exchanges_in(block: Part) -> Iterator[Exchange]:
    if block.language == "http":
        for others, first, path, query, status in _REQUEST.findall(block.text):
            for method in (first, *re.findall("[A-Z]+", others)):
                yield Exchange(_request(method, unquote(path), query), status or None)
    elif block.language == "console":
        for _, source, output in examples_in(block, "$"):
            words = _split(source)
            words = words[len(words) - words[::-1].index("|") :] if "|" in words else words
            # The block may say more than the command printed, such as its exit status.
            first_line = output.strip().partition("\n")[0]
            arguments = words[3 if words[1:2] == ["-m"] else 1 :]
            names = list(takewhile(_SUBCOMMAND.fullmatch, arguments))
            endings = tuple(_command(arguments[start + 1 :]) for start in range(len(names)))
            yield Exchange(_command(arguments), f"…{first_line}…", endings)


def _opened_by(frame: FrameType) -> Exchange | None:
    code = frame.f_code
    parameters = code.co_varnames[: code.co_argcount]
    if "environ" in parameters and isinstance(environ := frame.f_locals.get("environ"), dict):
        if "REQUEST_METHOD" in environ and ("start_response" in parameters or code.co_name == "__call__"):
            return Exchange(
                _request(environ["REQUEST_METHOD"], environ.get("PATH_INFO"), environ.get("QUERY_STRING", ""))
            )
    elif "scope" in parameters and isinstance(scope := frame.f_locals.get("scope"), dict):
        if scope.get("type") == "http":
            return Exchange(
                _request(scope.get("method"), scope.get("path"), scope.get("query_string", b"").decode())
            )
    elif code.co_name == "main" or (code.co_name == "invoke" and code.co_filename.endswith("testing.py")):
        given = frame.f_locals.get("argv", frame.f_locals.get("args"))
        if given is None:
            given = sys.argv[1:] if code.co_name == "main" else []
        if isinstance(given, (str, list, tuple)):
            return Exchange(_command(_split(given) if isinstance(given, str) else list(map(str, given))))
    return None


class Exchanges:
    """Follows a profiler's events through WSGI, ASGI, a command runner and a `main` function."""

    def __init__(self) -> None:
        self.current: Exchange | None = None
        self._last: Exchange | None = None
        self._frame: FrameType | None = None

    def enter(self, frame: FrameType) -> None:
        if self.current is None and frame is self._frame:
            # A coroutine is entered again after each wait.
            self.current = self._last
        elif self.current is None:
            if opened := _opened_by(frame):
                self.current, self._last, self._frame = opened, opened, frame
        elif frame.f_code.co_name == "start_response":
            self.current.answer = str(frame.f_locals.get("status", ""))[:3] or None
        elif frame.f_code.co_name == "send":
            message = frame.f_locals.get("message")
            if isinstance(message, dict) and message.get("type") == "http.response.start":
                self.current.answer = str(int(message["status"]))

    def leave(self, frame: FrameType, result: Any) -> None:
        if frame is not self._frame or self.current is None:
            return
        # A coroutine that waits for a future has not finished, and a thread may be serving it meanwhile.
        if hasattr(result, "_asyncio_future_blocking"):
            return
        if frame.f_code.co_name == "invoke":
            self.current.answer = getattr(result, "output", None)
        self.current = None
