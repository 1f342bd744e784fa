"""Runs a command, and carries its connections to one port of loopback over stdin and stdout.

That is the only way out of a sandbox without a network, and it works on a remote engine too.
"""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import os
import signal
import struct
import subprocess
import sys

HEADER = struct.Struct(">BIH")
OPEN, DATA, CLOSE = range(3)
LONGEST_DATA = 0xFFFF

clients: dict[int, asyncio.StreamWriter] = {}
numbers = itertools.count()


def send(kind: int, number: int, data: bytes = b"") -> None:
    sys.stdout.buffer.write(HEADER.pack(kind, number, len(data)) + data)
    sys.stdout.buffer.flush()


async def carry_out(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    number = next(numbers)
    clients[number] = writer
    send(OPEN, number)
    with contextlib.suppress(OSError):
        while data := await reader.read(LONGEST_DATA):
            send(DATA, number, data)
    send(CLOSE, number)


async def carry_in() -> None:
    frames = asyncio.StreamReader()
    loop = asyncio.get_running_loop()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(frames), sys.stdin)
    while True:
        kind, number, length = HEADER.unpack(await frames.readexactly(HEADER.size))
        data = await frames.readexactly(length)
        if kind == CLOSE:
            clients.pop(number).close()
        elif not clients[number].is_closing():
            clients[number].write(data)


async def relay(marker: str, *command: str) -> None:
    # An agent may well run `pkill python`. Unlike ignoring the signal, a handler is not inherited.
    signal.signal(signal.SIGTERM, lambda *_: None)
    server = await asyncio.start_server(carry_out, "127.0.0.1", 0)
    address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    child = subprocess.Popen(
        [word.replace(marker, address) for word in command],
        env={name: value.replace(marker, address) for name, value in os.environ.items()},
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
    )
    carrying = asyncio.create_task(carry_in())
    status = await asyncio.to_thread(child.wait)
    carrying.cancel()
    # A clean shutdown would wait for the connections of whatever the command left running.
    os._exit(status if status >= 0 else 128 - status)


if __name__ == "__main__":
    asyncio.run(relay(*sys.argv[1:]))
