"""Reports the first call of each workspace function, until `listen_again` resets that."""

from __future__ import annotations

import enum
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, Protocol


class Interest(enum.Enum):
    """What a listener wants to hear next of the code that it was just told about."""

    NOTHING = enum.auto()
    NEXT_CALL = enum.auto()
    END = enum.auto()


class Listener(Protocol):
    def is_ours(self, code: CodeType) -> bool: ...

    def entered(self, frame: FrameType) -> Interest: ...

    def left(self) -> None: ...


class TraceHook:
    """Before Python 3.12. `settrace` reports only calls here; a profile hook adds returns and C calls."""

    def __init__(self, listener: Listener) -> None:
        # Keyed by id, which is much faster than hashing code. The values keep the ids from being reused.
        muted: dict[int, CodeType] = {}
        heard: list[int] = []

        def on_call(frame: FrameType, _event: str, _argument: Any) -> Any:
            if id(frame.f_code) in muted:
                return None
            code = frame.f_code
            interest = Interest.NOTHING
            if listener.is_ours(code):
                interest = listener.entered(frame)
                if interest is Interest.NEXT_CALL:
                    return None
                heard.append(id(code))
            muted[id(code)] = code
            if interest is not Interest.END:
                return None
            frame.f_trace_lines = False
            return on_event

        def on_event(_frame: FrameType, event: str, _argument: Any) -> Any:
            if event == "return":
                listener.left()
            return on_event

        self._muted, self._heard = muted, heard
        self._on_call: Callable[..., Any] = on_call
        threading.settrace(on_call)
        sys.settrace(on_call)

    def listen_again(self) -> None:
        while self._heard:
            self._muted.pop(self._heard.pop(), None)

    def repair(self) -> bool:
        """True if calls were missed, as when a debugger or a recursion error removed the hook."""
        if sys.gettrace() is self._on_call:
            return False
        sys.settrace(self._on_call)
        return True


if sys.version_info >= (3, 12):
    from sys import monitoring

    class MonitoringHook:
        """Uses two tools, because `restart_events` would wake all of pytest's own code for every test.

        One hears each code object once and for all. The other listens only on the workspace's code.
        """

        _DISCOVER, _REPEAT = 3, 4

        def __init__(self, listener: Listener) -> None:
            self._listener = listener
            self._heard: list[CodeType] = []
            # The hook still runs while Python exits, when this module's names are gone.
            self._disable = monitoring.DISABLE
            events = monitoring.events
            for tool in (self._DISCOVER, self._REPEAT):
                monitoring.use_tool_id(tool, "featcarve")
            monitoring.register_callback(self._DISCOVER, events.PY_START, self._on_first_start)
            monitoring.register_callback(self._REPEAT, events.PY_START, self._on_start)
            monitoring.register_callback(self._REPEAT, events.PY_RETURN, lambda *_: listener.left())
            monitoring.set_events(self._DISCOVER, events.PY_START)

        def listen_again(self) -> None:
            while self._heard:
                monitoring.set_local_events(self._REPEAT, self._heard.pop(), monitoring.events.PY_START)

        def repair(self) -> bool:
            return False

        def _on_first_start(self, code: CodeType, _offset: int) -> object:
            if self._listener.is_ours(code):
                interest = self._listener.entered(sys._getframe(1))
                if interest is Interest.END:
                    monitoring.set_local_events(self._REPEAT, code, monitoring.events.PY_RETURN)
                elif interest is Interest.NEXT_CALL:
                    monitoring.set_local_events(self._REPEAT, code, monitoring.events.PY_START)
                else:
                    self._heard.append(code)
            return self._disable

        def _on_start(self, code: CodeType, _offset: int) -> None:
            if self._listener.entered(sys._getframe(1)) is not Interest.NEXT_CALL:
                monitoring.set_local_events(self._REPEAT, code, 0)
                self._heard.append(code)

    Hook = MonitoringHook
else:
    Hook = TraceHook
