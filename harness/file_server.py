"""A directory on a plain file server, with no compression and no special headers."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.server import Server, find_free_port, run_server_process


@contextmanager
def serve_directory(directory: Path, port: int | None = None) -> Iterator[Server]:
    port = port or find_free_port()
    # The default backlog of 5 would delay some of a page's parallel requests by a second.
    script = (
        "import http.server as h, sys; h.ThreadingHTTPServer.request_queue_size = 128; "
        "h.test(h.SimpleHTTPRequestHandler, h.ThreadingHTTPServer, 'HTTP/1.0', "
        "int(sys.argv[1]), '127.0.0.1')"
    )
    with run_server_process([sys.executable, "-c", script, str(port)], port, directory) as server:
        yield server
