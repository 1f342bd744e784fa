"""Reads requests, commands and templates out of the library calls that carry them."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any
from urllib.parse import urlencode, urlsplit

from .command_names import typed_name_of
from .typed_options import typed_options

Given = Mapping[str, Any]
Reader = Callable[[Given, Any], dict[str, Any]]

_MAX_TEXT = 4000
# Not a name, so it is no argument's.
_FIRST_BODY = "first body"
_LOCAL_HOSTS = (None, "localhost", "127.0.0.1", "testserver", "test")


def _text(body: Any) -> str:
    if isinstance(body, (dict, list)):
        return json.dumps(body, default=str)
    text = body.decode(errors="replace") if isinstance(body, bytes) else body
    return text[:_MAX_TEXT] if isinstance(text, str) else ""


def _target(url: Any) -> str:
    """Without the host where that is only the test client's or a fake server's."""
    parts = urlsplit(str(url))
    host = "" if parts.hostname in _LOCAL_HOSTS else f"{parts.scheme}://{parts.netloc}"
    path = parts.path or ("/" if parts.netloc and not host else "")
    return host + path + (f"?{parts.query}" if parts.query else "")


def _exchange(request: Any, url: Any, sent: Any, response: Any, body: Callable[[], Any]) -> dict[str, Any]:
    received = ""
    # A streamed body may be read only once, and that is for the test to do.
    with contextlib.suppress(Exception):
        received = _text(body())
    return {
        "kind": "request",
        "request": f"{request.method.upper()} {_target(url)}",
        "sent_headers": dict(request.headers.items()),
        "sent": _text(sent),
        "status": response.status_code,
        "type": response.headers.get("Content-Type", "").split(";")[0],
        "location": response.headers.get("Location", ""),
        "headers": dict(response.headers.items()),
        "body": received,
    }


def _httpx(given: Given, response: Any) -> dict[str, Any]:
    request, first = given["request"], (response.history or [response])[0]
    return _exchange(request, request.url, vars(request).get("_content"), first, lambda: first.content)


def _requests(given: Given, response: Any) -> dict[str, Any]:
    request = given["request"]
    first = (response.history or [response])[0]
    return _exchange(request, request.url, request.body, first, lambda: first._content)


def _werkzeug(given: Given, response: Any) -> dict[str, Any]:
    first = (getattr(response, "history", None) or [response])[0]
    request = getattr(first, "request", None) or _old_request(*given["args"])
    sent = given[_FIRST_BODY] or _body_of(request)
    return _exchange(request, request.url, sent, first, lambda: _whole_body(first))


def _body_of(request: Any) -> Any:
    stream: Any = getattr(request, "environ", {}).get("wsgi.input")
    return stream.getvalue() if hasattr(stream, "getvalue") and not stream.closed else ""


def _old_request(given: Any) -> Any:
    """Before Werkzeug 2, a response does not know its request."""
    return sys.modules["werkzeug.wrappers"].Request(given if isinstance(given, dict) else given.get_environ())


def _whole_body(response: Any) -> Any:
    return response.get_data() if "Content-Length" in response.headers else ""


def _django(given: Given, response: Any) -> dict[str, Any]:
    request, payload = response.wsgi_request, given["request"].get("wsgi.input")
    # The view has used the stream up.
    sent = payload._FakePayload__content.getvalue() if payload is not None else b""
    is_form = request.content_type in ("multipart/form-data", "application/x-www-form-urlencoded")
    form = {name: request.POST[name] for name in request.POST} if is_form else {}
    exchange = _exchange(
        request,
        request.get_full_path(),
        (form or "") if is_form else sent,
        response,
        lambda: response.content,
    )
    return {**exchange, "form": urlencode(form)}


def _aiohttp(given: Given, response: Any) -> dict[str, Any]:
    sent = given.get("json") or given.get("data")
    # A short answer has come whole by now, and this look leaves it for the caller to read.
    body = b"".join(getattr(response.content, "_buffer", ())) if response.content.is_eof() else b""
    return {
        "kind": "request",
        "request": f"{given['method'].upper()} {_target(response.url)}",
        "sent": _text(sent),
        "status": response.status,
        "body": _text(body),
    }


def _aioresponses(given: Given, response: Any) -> dict[str, Any]:
    return _aiohttp({**given["kwargs"], "method": given["method"]}, response)


def _command(program: str, words: Any, typed: Any, printed: Any, status: int) -> dict[str, Any]:
    listed = (
        shlex.split(words) if isinstance(words, str) else [os.fsdecode(str(each)) for each in words or ()]
    )
    return {
        "kind": "command",
        "program": program,
        "words": listed,
        "input": _text(typed),
        "output": _text(printed),
        "status": status,
    }


def _click(given: Given, result: Any) -> dict[str, Any]:
    cli = given.get("cli") or sys.modules["typer.main"].get_command(given["app"])
    name = given["extra"].get("prog_name")
    program, *groups = [name] if name else typed_name_of(cli)
    # The runner calls the program after its function.
    usage = re.compile(rf"(?m)^(Usage: |Try '){re.escape(cli.name or '')} ")
    output = usage.sub(lambda at: f"{at[1]}{' '.join([program, *groups])} ", result.output)
    command = _command(program, given["args"], given["input"], output, result.exit_code)
    variables = {name: value or "" for name, value in (given["env"] or {}).items()}
    return {**command, "words": [*groups, *command["words"]], "variables": variables}


def _django_command(given: Given, _result: Any) -> dict[str, Any]:
    options = dict(given["options"])
    streams = [options.pop(name, None) for name in ("stdout", "stderr")]
    name, management = given["command_name"], sys.modules["django.core.management"]
    command = management.load_command_class(management.get_commands()[name], name)
    flags = typed_options(command.create_parser("", name), options)
    printed = "".join(stream.getvalue() for stream in streams if hasattr(stream, "getvalue") and stream)
    return _command("django-admin", [name, *given["args"], *flags], "", printed, 0)


def _subprocess(given: Given, result: Any) -> dict[str, Any]:
    program, *words = shlex.split(result.args) if isinstance(result.args, str) else map(str, result.args)
    printed = _text(result.stdout) + _text(result.stderr)
    name = re.sub(r"^python[\d.]*$", "python", os.path.basename(program))
    return _command(name, words, given["input"], printed, result.returncode)


def _template(name: Any, context: Any) -> dict[str, Any]:
    first = name if isinstance(name, str) else name[0]
    return {"kind": "template", "name": first, "keys": sorted(context or ())}


def given_to(frame: FrameType) -> Given:
    """A call's arguments, as it starts. Flask adds to a template's context, and Werkzeug closes a request's
    body when it follows a redirect.
    """
    given = {name: dict(each) if type(each) is dict else each for name, each in frame.f_locals.items()}
    if callee_of(frame) == ("werkzeug", "open"):
        given[_FIRST_BODY] = _body_of(next(iter(given.get("args", ())), None))
    return given


def callee_of(frame: FrameType) -> tuple[str, str]:
    """Code that a library made with `exec` may have no module."""
    return frame.f_globals.get("__name__", "").split(".")[0], frame.f_code.co_name


# By the top package and the function's name. A reader is given the call's arguments and its result.
READERS: dict[tuple[str, str], Reader] = {
    ("httpx", "send"): _httpx,
    ("httpx2", "send"): _httpx,
    ("requests", "send"): _requests,
    ("werkzeug", "open"): _werkzeug,
    ("django", "request"): _django,
    ("aiohttp", "_request"): _aiohttp,
    ("aioresponses", "_request_mock"): _aioresponses,
    ("subprocess", "run"): _subprocess,
    ("click", "invoke"): _click,
    ("typer", "invoke"): _click,
    ("django", "call_command"): _django_command,
    ("flask", "render_template"): lambda given, _: _template(
        given["template_name_or_list"], given["context"]
    ),
    ("django", "render_to_string"): lambda given, _: _template(given["template_name"], given["context"]),
}
