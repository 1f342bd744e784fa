"""`bench_cost.py FILE COMMAND...` writes what the command's whole process tree cost. Linux only."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import resource
import signal
import sys
import threading
import time
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_SECONDS = 1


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
    started = time.monotonic()
    child = os.posix_spawnp(command[0], command, os.environ)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: os.kill(child, received))
    peaks = [0]
    threading.Thread(target=watch_node, args=(peaks,), daemon=True).start()

    status, seconds = 0, 0.0
    with contextlib.suppress(ChildProcessError):
        while True:
            pid, ending = os.wait()
            if pid == child:
                status, seconds = os.waitstatus_to_exitcode(ending), time.monotonic() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = {"seconds": seconds, "cpu": usage.ru_utime + usage.ru_stime, "nodeMegabytes": max(peaks) / 1024}
    Path(file).write_text(json.dumps(cost))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
