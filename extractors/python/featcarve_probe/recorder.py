"""Records which workspace functions run, on whose behalf, and who calls them."""

from __future__ import annotations

import os
from types import CodeType, FrameType

from .events import EventLog
from .hooks import Hook, Interest
from .owner import OwnerFile

_CO_OPTIMIZED = 0x1  # Set on functions, and not on class bodies.
_FOREIGN_FRAMES = 6  # How far to look past library code, such as contextlib, for a caller.


class Recorder:
    """An owner is `test:ID`, `fixture:NUMBER`, `import:FILE` or `session`."""

    def __init__(self, workspace: str, output: str, *, is_child: bool) -> None:
        self._prefix = workspace + os.sep
        self._output = output
        self._files: dict[str, str | None] = {}
        self._imports = 0
        self._owner_file = OwnerFile(output)
        self.owner = self._owner_file.read() or "session"
        self._open_log(is_child)
        os.register_at_fork(after_in_child=self._after_fork)
        self._hook = Hook(self)

    def switch(self, owner: str) -> None:
        if self._hook.repair():
            self.mark_incomplete()
        self._flush()
        self.owner = owner
        self._owner_file.write(owner)
        # A failed import never reports its end.
        self._imports = 0
        self._hook.listen_again()

    def mark_incomplete(self) -> None:
        self.log.emit("incomplete", owner=self.owner)

    def is_ours(self, code: CodeType) -> bool:
        return self._file_of(code) is not None

    def entered(self, frame: FrameType) -> Interest:
        code = frame.f_code
        if not code.co_flags & _CO_OPTIMIZED:
            if not _is_import(frame):
                return Interest.NOTHING
            self._imports += 1
            self._hook.listen_again()
            return Interest.END
        if self._is_child and (frame.f_back is None or not self.is_ours(frame.f_back.f_code)):
            self._enter_from_outside(frame)
            return Interest.NEXT_CALL
        self._record(frame)
        return Interest.NOTHING

    def left(self) -> None:
        self._imports = max(0, self._imports - 1)
        self._hook.listen_again()

    def _enter_from_outside(self, frame: FrameType) -> None:
        """A child that serves several tests may be starting work for another one here."""
        owner = self._owner_file.read() or self.owner
        if owner != self.owner:
            self.owner = owner
            self._entrances.clear()
            self._hook.listen_again()
        entrance = (id(frame.f_code), self._imports)
        if entrance not in self._entrances:
            self._entrances.add(entrance)
            self._record(frame)

    def _record(self, frame: FrameType) -> None:
        callee = self._number(frame.f_code)
        importer = self._importer(frame) if self._imports else None
        self._ran.setdefault(f"import:{importer}" if importer else self.owner, []).append(callee)
        caller = self._caller(frame)
        if caller is not None and (caller, callee) not in self._known_calls:
            self._known_calls.add((caller, callee))
            self._new_calls.append((caller, callee))
        if self._is_child:
            # A child may be killed, or leave through `os._exit`.
            self._flush()

    def _open_log(self, is_child: bool) -> None:
        self.log = EventLog(self._output, f"calls-{os.urandom(8).hex()}")
        self._is_child = is_child
        self._numbers: dict[int, tuple[int, CodeType]] = {}
        self._new_functions: list[tuple[str | None, int, str]] = []
        self._known_calls: set[tuple[int, int]] = set()
        self._new_calls: list[tuple[int, int]] = []
        self._ran: dict[str, list[int]] = {}
        self._entrances: set[tuple[int, int]] = set()

    def _after_fork(self) -> None:
        self._open_log(is_child=True)
        self._hook.listen_again()

    def _flush(self) -> None:
        if not self._ran:
            return
        ran, self._ran = self._ran, {}
        calls, self._new_calls = self._new_calls, []
        functions, self._new_functions = self._new_functions, []
        self.log.emit("ran", functions=functions, calls=calls, owners=ran)

    def _file_of(self, code: CodeType) -> str | None:
        name = code.co_filename
        if name not in self._files:
            path = os.path.abspath(name) if name.endswith(".py") else ""
            self._files[name] = path[len(self._prefix) :] if path.startswith(self._prefix) else None
        return self._files[name]

    def _number(self, code: CodeType) -> int:
        known = self._numbers.get(id(code))
        if known is None:
            known = self._numbers[id(code)] = (len(self._numbers), code)
            name = getattr(code, "co_qualname", code.co_name)
            self._new_functions.append((self._file_of(code), code.co_firstlineno, name))
        return known[0]

    def _caller(self, frame: FrameType) -> int | None:
        above = frame.f_back
        for _ in range(_FOREIGN_FRAMES):
            if above is None:
                break
            code = above.f_code
            if self._file_of(code):
                return self._number(code) if code.co_flags & _CO_OPTIMIZED else None
            above = above.f_back
        return None

    def _importer(self, frame: FrameType) -> str | None:
        above = frame.f_back
        while above is not None and not (_is_import(above) and self.is_ours(above.f_code)):
            above = above.f_back
        return None if above is None else self._file_of(above.f_code)


def _is_import(frame: FrameType) -> bool:
    return frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
