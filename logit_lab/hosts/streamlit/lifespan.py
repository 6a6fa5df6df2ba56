"""What the server process does once, at its start."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st
from threadpoolctl import threadpool_limits

from logit_lab.session.gallery import build_gallery


@asynccontextmanager
async def prepare_process(_: object) -> AsyncIterator[None]:
    # Visitors already run in parallel, and BLAS's own threads only slow products of this size.
    threadpool_limits(1, "blas")
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`
        Thread(target=webbrowser.open, args=[_format_local_url()], daemon=True).start()
    gallery = asyncio.create_task(asyncio.to_thread(build_gallery))
    yield
    await gallery


def _format_local_url() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = st.get_option("server.address")
    if host in (None, "0.0.0.0", "::"):
        host = st.get_option("browser.serverAddress")
    host = f"[{host}]" if ":" in host else host
    path = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path}"
