"""A visitor with no browser: it opens the Streamlit page, and then its session's websocket."""

import json
import time
from typing import Any, Self

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets import Subprotocol
from websockets.asyncio.client import ClientConnection, connect

from harness.server import Server
from logit_lab.protocol.messages import NumberedOperation, Request, encode_message
from logit_lab.protocol.operations import ChangeSetting


async def open_socket(server: Server, path: str, token: str | None = None) -> ClientConnection:
    return await connect(
        f"ws://127.0.0.1:{server.port}/{path}",
        subprotocols=[Subprotocol(token)] if token else None,
        max_size=None,
        proxy=None,
        ping_interval=None,
    )


async def read_access_token(page_socket: ClientConnection) -> str:
    rerun = BackMsg()
    rerun.rerun_script.SetInParent()
    await page_socket.send(rerun.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await page_socket.recv(decode=False))
        if text := message.delta.new_element.bidi_component.json:
            return str(json.loads(text))


class WebSocketClient:
    def __init__(self, page_socket: ClientConnection, socket: ClientConnection) -> None:
        self.page_socket, self.socket = page_socket, socket
        self.response: dict[str, Any] = {}

    @classmethod
    async def connect(cls, server: Server, query: str = "") -> Self:
        page_socket = await open_socket(server, "_stcore/stream")
        socket = await open_socket(server, "session", await read_access_token(page_socket))
        await socket.send(f"{server.url}/?{query}")
        client = cls(page_socket, socket)
        await client.time_request(Request())
        return client

    async def change_setting(self, name: str, value: object) -> float:
        """Return the seconds until the response has come."""
        number, page = self.response["acknowledged"], self.response["page"]
        numbered = NumberedOperation(number + 1, page, ChangeSetting(name, value=str(value)))
        return await self.time_request(Request(self.response["sessionId"], number, [numbered]))

    async def time_request(self, request: Request) -> float:
        start = time.perf_counter()
        await self.socket.send(encode_message(request))
        while isinstance(content := await self.socket.recv(), str):
            pass  # a report of progress
        self.response = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        return time.perf_counter() - start

    async def close(self) -> None:
        await self.socket.close()
        await self.page_socket.close()
