"""Posts its arguments to a URL, and prints the answer."""

from __future__ import annotations

import os
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit


def post(url: str, *words: str) -> int:
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc)
    connection.request("POST", parts.path, os.fsencode(" ".join(words)))
    response = connection.getresponse()
    sys.stdout.buffer.write(response.read())
    return 0 if response.status == 200 else 1


if __name__ == "__main__":
    sys.exit(post(*sys.argv[1:]))
