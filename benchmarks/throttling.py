"""A slow network and a slow processor. Chromium's own emulation leaves out web workers."""

import os
import signal
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser


class ThrottledProxy(socketserver.ThreadingTCPServer):
    """Forwards to a port on loopback. All its connections share one rate of download."""

    daemon_threads, request_queue_size = True, 128

    def __init__(self, port: int, bits_per_second: float) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.target_port, self.bits_per_second = port, bits_per_second
        self.url, self.byte_count = f"http://127.0.0.1:{self.server_address[1]}", 0
        self._link = threading.Lock()
        self._free_time = 0.0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with socket.create_connection(("127.0.0.1", self.target_port)) as upstream:
            threading.Thread(
                target=self._forward, args=(request, upstream, False), daemon=True
            ).start()
            self._forward(upstream, request, True)

    def _forward(self, source: socket.socket, target: socket.socket, is_download: bool) -> None:
        with suppress(OSError):
            while chunk := source.recv(16_384):
                if is_download:
                    with self._link:
                        duration = 8 * len(chunk) / self.bits_per_second
                        end = self._free_time = max(self._free_time, time.monotonic()) + duration
                    time.sleep(max(0, end - time.monotonic()))
                    self.byte_count += len(chunk)
                target.sendall(chunk)


def list_renderer_pids(browser: Browser) -> list[int]:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [each["id"] for each in processes if each["type"] == "renderer"]


@contextmanager
def slow_processes(pids: list[int], factor: float) -> Iterator[None]:
    """Let the processes run for 5 ms in every `factor` × 5 ms."""
    is_done = threading.Event()

    def cycle_signals() -> None:
        while not is_done.is_set():
            for number, seconds in (
                (signal.SIGSTOP, 0.005 * (factor - 1)),
                (signal.SIGCONT, 0.005),
            ):
                for pid in pids:
                    with suppress(ProcessLookupError):
                        os.kill(pid, number)
                time.sleep(seconds)

    (thread := threading.Thread(target=cycle_signals)).start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()
