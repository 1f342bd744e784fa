"""Requests to the server, with the standard library alone."""

from __future__ import annotations

import contextlib
import http.client
import json
import random
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit


class FeatcarveError(Exception):
    """A request that failed. `kind` is the server's, or `unreachable`, or `bad-answer`."""

    def __init__(self, kind: str, message: str, status: int | None = None) -> None:
        # All of them, so that it can be pickled and sent from a worker process.
        super().__init__(kind, message, status)
        self.kind = kind
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class Transport:
    """Each request has a connection of its own, so threads and forked processes may share one of these."""

    def __init__(self, url: str, token: str | None, timeout: float | None, patience: float) -> None:
        self._url = urlsplit(url.strip())
        if self._url.scheme not in ("http", "https") or not self._url.hostname or self._url.username:
            raise ValueError("Give the address that featcarve serve printed, such as http://127.0.0.1:8642.")
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        self._timeout = timeout
        self._patience = patience

    def call(self, method: str, path: str, **fields: object) -> Any:
        answer = self.fetch(method, path, **fields)
        try:
            return json.loads(answer)
        except ValueError:
            raise FeatcarveError("bad-answer", f"{self._url.netloc} did not answer in JSON.") from None

    def fetch(self, method: str, path: str, **fields: object) -> bytes:
        """The fields that are not None are the body of a POST, and otherwise the query."""
        given = {name: value for name, value in fields.items() if value is not None}
        body = json.dumps(given).encode() if method == "POST" else None
        target = self._url.path.rstrip("/") + path + ("" if body else _query(given))
        deadline = time.monotonic() + self._patience
        while True:
            status, answer = self._send(method, target, body)
            if status < 300:
                return answer
            error = _error_of(status, answer)
            # Only a busy server is known to have done nothing, so nothing else is sent twice.
            if error.kind != "busy" or time.monotonic() >= deadline:
                raise error
            time.sleep(random.uniform(0.5, 1.5))

    def _send(self, method: str, target: str, body: bytes | None) -> tuple[int, bytes]:
        # Not urllib, which would send the token to the proxy of `http_proxy`, and along redirects.
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        try:
            with contextlib.closing(kind(self._url.netloc, timeout=self._timeout)) as connection:
                connection.connect()
                # The server may refuse a request before it has read all of it.
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                    connection.request(method, target, body, self._headers)
                response = connection.getresponse()
                return response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            raise FeatcarveError("unreachable", f"{self._url.netloc} did not answer ({error}).") from error


def _query(fields: Mapping[str, object]) -> str:
    words = {name: str(value).lower() if isinstance(value, bool) else value for name, value in fields.items()}
    return f"?{urlencode(words)}" if words else ""


def _error_of(status: int, answer: bytes) -> FeatcarveError:
    try:
        error = json.loads(answer)["error"]
        return FeatcarveError(error["kind"], error["message"], status)
    except (ValueError, KeyError, TypeError):
        return FeatcarveError(
            "bad-answer", f"Status {status}: {answer[:200].decode(errors='replace')}", status
        )
