"""A visitor's session behind a websocket of its own, which spares each request a Streamlit rerun.

Requests and responses are bytes. The browser's first message, its address, and progress are text.
"""

import asyncio
import hmac
import logging
import os
from contextlib import suppress
from functools import cache

import msgspec
import streamlit as st
from anyio import from_thread, to_thread
from starlette import status
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from logit_lab.protocol.messages import (
    Progress,
    ProtocolError,
    Request,
    decode_request,
    encode_message,
)
from logit_lab.session.gallery import GALLERY_RESULTS
from logit_lab.session.memory import MemoryBudget
from logit_lab.session.session import HostOptions, RequestSupersededError, Session

DEFAULT_MEMORY_MEGABYTES = 4_096
PRIVACY_NOTE = (
    "Your file stays in this browser and in the server's memory: never on its disk, "
    "and never in a link."
)

# Quick requests run one at a time: in parallel, handing over the GIL at every NumPy call would
# take longer than the work. A slow request gives up the lock, and goes on beside the others.
_computation_lock = asyncio.Lock()
MAX_EXCLUSIVE_SECONDS = 0.05

# By session id: those whose connection was lost, until they are resumed or expire.
_detached_sessions: dict[str, tuple[Session, asyncio.TimerHandle]] = {}


def compute_access_token() -> str:
    """Only a page that Streamlit has admitted learns it, so its origin checks apply here too."""
    return hmac.digest(st.get_option("server.cookieSecret").encode(), b"session", "sha256").hex()


@cache
def _get_host_options() -> HostOptions:
    megabytes = float(os.getenv("LOGIT_LAB_MEMORY_MB", DEFAULT_MEMORY_MEGABYTES))
    return HostOptions(
        memory_budget=MemoryBudget(megabytes * 2**20),
        privacy_note=PRIVACY_NOTE,
        shared_results=GALLERY_RESULTS,
    )


class SessionConnection:
    """Answers the newest request, which repeats all operations that are not acknowledged."""

    def __init__(self, socket: WebSocket, url: str) -> None:
        self.socket, self.url = socket, url
        self.session: Session | None = None
        self.waiting_request = b""
        self.is_closed = False
        self.has_event = asyncio.Event()  # a request is waiting, or the socket has closed

    async def receive_requests(self) -> int:
        """Return the close code."""
        try:
            while (message := await self.socket.receive()).get("bytes") is not None:
                self.waiting_request = message["bytes"]
                self.has_event.set()
            return int(message.get("code", status.WS_1003_UNSUPPORTED_DATA))
        finally:
            self.is_closed = True
            self.has_event.set()

    async def answer_requests(self) -> None:
        while await self.has_event.wait() and not self.is_closed:
            self.has_event.clear()
            request, self.waiting_request = decode_request(self.waiting_request), b""
            if not self.session and request.session_id in _detached_sessions:
                self.session, expiry = _detached_sessions.pop(request.session_id)
                expiry.cancel()
            with suppress(RequestSupersededError):
                async with _computation_lock:
                    task = asyncio.create_task(to_thread.run_sync(self._compute_response, request))
                    await asyncio.wait([task], timeout=MAX_EXCLUSIVE_SECONDS)
                await self.socket.send_bytes(await task)

    def _compute_response(self, request: Request) -> bytes:
        self.session = self.session or Session(self.url, _get_host_options())
        return encode_message(self.session.handle_message(request, self._report_progress))

    def _report_progress(self, progress: Progress) -> None:
        if self.has_event.is_set():
            raise RequestSupersededError
        from_thread.run(self.socket.send_text, msgspec.json.encode(progress).decode())


async def serve_session(socket: WebSocket) -> None:
    token = socket.headers.get("sec-websocket-protocol", "")
    if not hmac.compare_digest(token.encode(), compute_access_token().encode()):
        return await socket.close(status.WS_1008_POLICY_VIOLATION)
    await socket.accept(token)
    if not (url := (await socket.receive()).get("text")):
        return
    connection = SessionConnection(socket, url)
    receiver = asyncio.create_task(connection.receive_requests())
    try:
        with suppress(WebSocketDisconnect):
            await connection.answer_requests()
    except Exception as error:
        logging.getLogger(__name__).error(
            "A request failed: %s", error, exc_info=not isinstance(error, ProtocolError)
        )
        receiver.cancel()
        return await socket.close(status.WS_1011_INTERNAL_ERROR)
    if await receiver != status.WS_1001_GOING_AWAY and connection.session:
        _detach_session(connection.session)


def _detach_session(session: Session) -> None:
    """A short interruption then costs neither the undo history nor another upload."""
    expiry = asyncio.get_running_loop().call_later(
        st.get_option("server.disconnectedSessionTTL"), _detached_sessions.pop, session.session_id
    )
    _detached_sessions[session.session_id] = session, expiry


ROUTES = [WebSocketRoute("/{base_path:path}session", serve_session)]
