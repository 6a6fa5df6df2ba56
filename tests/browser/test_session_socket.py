"""The session's websocket, spoken to without a browser."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets import ConnectionClosedError, InvalidStatus

from harness.server import serve_app
from harness.websocket_client import WebSocketClient, open_socket
from logit_lab.protocol.messages import Request


def run_coroutine(coroutine):
    with ThreadPoolExecutor(1) as executor:  # Playwright has an event loop in this thread
        return executor.submit(asyncio.run, coroutine).result(60)


@pytest.mark.parametrize("token", [None, "0" * 64])
def test_a_socket_without_the_pages_token_is_refused(server, token):
    with pytest.raises(InvalidStatus, match="403"):
        run_coroutine(open_socket(server, "session", token))


@pytest.mark.parametrize(("close_code", "is_kept"), [(1000, True), (1001, False)])
def test_a_session_outlives_its_socket_unless_the_page_was_closed(server, close_code, is_kept):
    async def reconnect():
        client = await WebSocketClient.connect(server)
        await client.change_setting("lam", 3)
        await client.socket.close(close_code)
        client.socket = await open_socket(server, "session", client.socket.subprotocol)
        await client.socket.send(server.url)
        await client.time_request(Request(client.response["sessionId"]))
        await client.close()
        return client.response["address"]

    assert ("lam=3" in run_coroutine(reconnect())) == is_kept


def test_a_malformed_request_closes_only_its_own_socket():
    async def send_malformed_request(server):
        client, other = await WebSocketClient.connect(server), await WebSocketClient.connect(server)
        await client.socket.send(b"not a request")
        with pytest.raises(ConnectionClosedError, match="1011"):
            await client.socket.recv()
        await other.change_setting("lam", 3)
        return other.response["address"]

    with serve_app() as server:
        assert "lam=3" in run_coroutine(send_malformed_request(server))
        assert "The request is not valid" in server.log.read_text()
