"""Runs the commands of one sandbox, one after another, and ends all that each leaves running.

It reads requests from stdin and answers on stdout, as `../server.ts` describes.
"""

from __future__ import annotations

import base64
import contextlib
import ctypes
import json
import os
import selectors
import signal
import socket
import subprocess
import sys
import time
from typing import Any, NamedTuple

import residue
from wiping import wipe

_NOBODY = 65534
_SET_DUMPABLE = 4
# One for each hash seed that an extraction uses.
_MAX_PRELOADERS = 4
_KILLED = 128 + signal.SIGKILL
# `-c` and not a file, which a command could change.
_RUN_SOURCE = "exec(compile(__import__('sys').argv[1], '<preloader>', 'exec'), {'__name__': '__main__'})"


class Preloader(NamedTuple):
    pid: int
    channel: socket.socket


class Supervisor:
    def __init__(self, preloader_source: str, plan: dict[str, Any]) -> None:
        self._source = preloader_source
        self._plan = plan
        self._preloaders: dict[str, Preloader] = {}
        self._is_clean = True
        self._at_start = residue.of_sandbox(plan["root"])
        self._own_settings = residue.of_process(os.getpid())

    def run(self, request: dict[str, Any]) -> None:
        request["env"] = {**os.environ, **request["env"], "PWD": request["cwd"]}
        preloader = self._preloader_for(request["env"]) if request["fork"] else None
        self._is_clean = False
        reply("started")
        pipes = [os.pipe(), os.pipe()]
        writers = [writer for _, writer in pipes]
        channel = _fork(preloader, request, writers) if preloader else _spawn(request, writers)
        for writer in writers:
            os.close(writer)
        status = self._relay(channel, dict(zip((reader for reader, _ in pipes), ("stdout", "stderr"))))
        if not preloader:
            channel.close()
        free = min(_free_bytes(folder) for folder in (self._plan["root"], "/tmp"))
        reply(
            "exited",
            status=_KILLED if status is None else status,
            free=free,
            spent=status is None or self._is_spent(),
        )

    def wipe(self, wanted: dict[str, str]) -> None:
        kept = wipe(self._plan["root"], wanted, keep_cache=self._plan["shared"])
        self._is_clean = kept is not None
        reply("wiped", kept=kept or [], spent=not self._is_clean or self._is_spent())

    def _preloader_for(self, env: dict[str, str]) -> Preloader | None:
        """Packages read variables as they load, and the hash seed is fixed at the start."""
        own = {name: value for name, value in env.items() if name not in ("PYTHONPATH", "PWD")}
        key = json.dumps(own, sort_keys=True)
        # What a stranger's code left on the disk must not get into a process that later runs start from.
        is_safe = self._is_clean or self._plan["shared"]
        if key not in self._preloaders and is_safe and len(self._preloaders) < _MAX_PRELOADERS:
            if preloader := self._preload(own):
                self._preloaders[key] = preloader
            self._end_others()
        return self._preloaders.get(key)

    def _preload(self, env: dict[str, str]) -> Preloader | None:
        ours, theirs = socket.socketpair()
        argv = ["python", "-B", "-c", _RUN_SOURCE, self._source, str(theirs.fileno())]
        # Pipes, because Python sets its streams up by what they are at the start.
        _start(argv, env, pass_fds=[theirs.fileno()], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        theirs.close()
        ours.sendall(json.dumps({**self._plan, "env": env}).encode() + b"\n")
        pid = _read_number(ours)
        return None if pid is None else Preloader(pid, ours)

    def _relay(self, channel: socket.socket, streams: dict[int, str]) -> int | None:
        """Passes output on, and gives the exit status. There is none if the command killed its parent."""
        status = None
        with selectors.DefaultSelector() as selector:
            for source in (channel.fileno(), *streams):
                selector.register(source, selectors.EVENT_READ)
            while selector.get_map():
                for key, _ in selector.select():
                    if key.fd not in streams:
                        selector.unregister(key.fd)
                        status = _read_number(channel)
                        self._end_others()
                    elif chunk := os.read(key.fd, 2**16):
                        reply("output", stream=streams[key.fd], base64=base64.b64encode(chunk).decode())
                    else:
                        selector.unregister(key.fd)
                        os.close(key.fd)
        return status

    def _end_others(self) -> None:
        kept = {preloader.pid for preloader in self._preloaders.values()}
        while others := residue.other_processes() - kept:
            # Stopped first, so that none can start another.
            _signal(-1, signal.SIGSTOP)
            for pid in others:
                _signal(pid, signal.SIGKILL)
            time.sleep(0.001)
        for pid in kept:
            _signal(pid, signal.SIGCONT)

    def _is_spent(self) -> bool:
        """Whether a command changed something that a later one would notice, and that cannot be undone."""
        pids = [os.getpid(), *(preloader.pid for preloader in self._preloaders.values())]
        return residue.of_sandbox(self._plan["root"]) != self._at_start or any(
            residue.of_process(pid) != self._own_settings for pid in pids
        )


def _fork(preloader: Preloader, request: dict[str, Any], streams: list[int]) -> socket.socket:
    socket.send_fds(preloader.channel, [b"."], streams)
    preloader.channel.sendall(json.dumps(request).encode() + b"\n")
    return preloader.channel


def _spawn(request: dict[str, Any], streams: list[int]) -> socket.socket:
    """Through a process that waits for it, so that its status comes as that of a fork does."""
    ours, theirs = socket.socketpair()
    if os.fork() == 0:
        try:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            process = _start(request["argv"], request["env"], stdout=streams[0], stderr=streams[1])
            code = process.wait()
            theirs.sendall(b"%d\n" % (code if code >= 0 else 128 - code))
        finally:
            os._exit(0)
    theirs.close()
    return ours


def _start(argv: list[str], env: dict[str, str], **options: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        argv, env=env, cwd="/", stdin=subprocess.DEVNULL, start_new_session=True, **options
    )


def _read_number(channel: socket.socket) -> int | None:
    try:
        return int(channel.recv(64))
    except (OSError, ValueError):
        return None


def _signal(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def _reap(*_: object, blocking: bool = False) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, 0 if blocking else os.WNOHANG)[0]:
            pass


def _free_bytes(folder: str) -> int:
    disk = os.statvfs(folder)
    # Some network file systems report no size at all.
    return disk.f_bavail * disk.f_frsize if disk.f_blocks else sys.maxsize


def reply(event: str, **fields: object) -> None:
    print(json.dumps({"event": event, **fields}), flush=True)


def main() -> None:
    # It ends every other process of its user, which is only right inside a sandbox.
    if os.getuid() != _NOBODY or residue.other_processes():
        sys.exit("The supervisor must be alone in its sandbox.")
    # So that no command can trace this process, or reach its pipes.
    ctypes.CDLL(None).prctl(_SET_DUMPABLE, 0)
    # Under bubblewrap it is the first process, so orphans become its children.
    signal.signal(signal.SIGCHLD, _reap)
    folder = os.path.dirname(os.path.abspath(__file__))
    with open(os.path.join(folder, "preloader.py"), encoding="utf-8") as file:
        supervisor = Supervisor(file.read(), json.loads(sys.stdin.readline()))
    for line in sys.stdin:
        request = json.loads(line)
        if request["action"] == "run":
            supervisor.run(request)
        else:
            supervisor.wipe(request["wanted"])
    # Waiting for them adds their processor time to this process's, where `time` finds it.
    _signal(-1, signal.SIGKILL)
    _reap(blocking=True)


if __name__ == "__main__":
    main()
