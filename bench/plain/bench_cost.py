"""`bench_cost.py FILE COMMAND...` writes what the command's whole process tree cost. Linux only."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import platform
import resource
import signal
import struct
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_SECONDS = 1
_TIMELINE_SECONDS = 0.1
_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}


def open_counter() -> int | None:
    """Counts the processor time of all descendants. `getrusage` misses those that die with their sandbox."""
    software, task_clock, inherit, exclude_kernel, close_on_exec = 1, 1, 1 << 1, 1 << 5, 1 << 3
    # A task's clock runs in the kernel too. Only root may leave that flag out.
    event = struct.pack("IIQ24xQ16x", software, 64, task_clock, inherit | exclude_kernel)
    call = _PERF_EVENT_OPEN.get(platform.machine())
    counter = -1 if call is None else int(ctypes.CDLL(None).syscall(call, event, 0, -1, -1, close_on_exec))
    if counter < 0:
        print(
            "warning: perf_event_open is not allowed, so killed sandboxes are not counted.", file=sys.stderr
        )
        return None
    return counter


def processor_seconds(counter: int | None) -> float:
    if counter is None:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    # The counter has this process's own time too.
    return int.from_bytes(os.read(counter, 8), sys.byteorder) / 1e9 - time.process_time()


def watch_time(spent: Callable[[], float], timeline: list[tuple[float, float]]) -> None:
    while True:
        timeline.append((time.time(), spent()))
        time.sleep(_TIMELINE_SECONDS)


def descendants(root: str) -> list[str]:
    children: dict[str, list[str]] = {}
    for stat in (Path("/proc", name, "stat") for name in os.listdir("/proc") if name.isdigit()):
        with contextlib.suppress(OSError):
            parent = stat.read_bytes().rpartition(b")")[2].split()[1].decode()
            children.setdefault(parent, []).append(stat.parent.name)
    family = [root]
    for pid in family:
        family.extend(children.get(pid, []))
    return family[1:]


def watch_node(peaks: list[int]) -> None:
    """The kernel keeps each process's peak, so a slow sample misses only its last moments."""
    while True:
        for pid in descendants(str(os.getpid())):
            with contextlib.suppress(OSError, KeyError, ValueError):
                lines = Path("/proc", pid, "status").read_text().splitlines()
                status = dict(line.split(":", 1) for line in lines)
                if os.path.basename(os.readlink(f"/proc/{pid}/exe")).startswith("node"):
                    peaks.append(int(status["VmHWM"].split()[0]))
        time.sleep(_SAMPLE_SECONDS)


def main(file: str, *command: str) -> int:
    # bubblewrap ends before its own child does, whose time would then be counted for nobody.
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise SystemExit("Cannot adopt orphans, so their time would be missed.")
    counter = open_counter()
    before = processor_seconds(counter)

    def spent() -> float:
        return processor_seconds(counter) - before

    started = time.monotonic()
    child = os.posix_spawnp(command[0], command, os.environ)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: os.kill(child, received))
    peaks = [0]
    threading.Thread(target=watch_node, args=(peaks,), daemon=True).start()
    timeline: list[tuple[float, float]] = []
    threading.Thread(target=watch_time, args=(spent, timeline), daemon=True).start()

    status, seconds = 0, 0.0
    with contextlib.suppress(ChildProcessError):
        while True:
            pid, ending = os.wait()
            if pid == child:
                status, seconds = os.waitstatus_to_exitcode(ending), time.monotonic() - started
    cost = {"seconds": seconds, "cpu": spent(), "nodeMegabytes": max(peaks) / 1024, "timeline": timeline[:]}
    Path(file).write_text(json.dumps(cost))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
