"""The app, served on loopback for as long as a `with` block lasts."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def run_server_process(
    command: Sequence[str], port: int, directory: Path = ROOT
) -> Iterator[Server]:
    """Run a command, from when it accepts connections on a port."""
    with (
        tempfile.TemporaryDirectory() as log_directory,
        (Path(log_directory) / "log").open("w") as file,
    ):
        process = subprocess.Popen(command, cwd=directory, stdout=file, stderr=file)
        server = Server(port, process.pid, Path(file.name))
        try:
            deadline = time.monotonic() + 60
            while not _accepts_connections(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")
                time.sleep(0.1)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def serve_app(
    *flags: str, command: Sequence[str] = (*STREAMLIT, "app.py"), directory: Path = ROOT
) -> Iterator[Server]:
    port = find_free_port()
    arguments = [*command, f"--server.port={port}", "--server.headless=true", *flags]
    with run_server_process(arguments, port, directory) as server:
        yield server


def _accepts_connections(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
