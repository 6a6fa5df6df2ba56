"""The Streamlit script. It runs once for each visit, and mounts the player."""

import json
import zlib
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from logit_lab.assets import (
    FRONTEND_DIRECTORY,
    find_plotly_script,
    list_startup_modules,
    read_installed_asset,
)
from logit_lab.hosts.streamlit.session_socket import compute_access_token
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.views.registry import PAGES

HOST_DIRECTORY = Path(__file__).parent


def render_page() -> None:
    st.navigation(list(map(copy, _make_pages())), position="hidden")
    icon = (FRONTEND_DIRECTORY / "icon.svg").read_text(encoding="utf-8")
    st.set_page_config("Logit Lab", icon, "wide")
    mount_component = _register_component()
    mount_component(key="player", data=compute_access_token(), on_renewal_change=lambda: None)


@cache
def _make_pages() -> list[st.Page]:
    """Streamlit routes each page's path here. A run takes copies, as it marks the one in use."""
    return [
        st.Page(lambda: None, title="Logit Lab", url_path=slug, default=slug == HOME_PAGE)
        for slug in PAGES
    ]


@st.cache_resource(show_spinner=False)
def _register_component() -> Any:
    config = {
        "frontend": _serve_directory(FRONTEND_DIRECTORY),
        "plotly": _serve_directory(find_plotly_script().parent),
        "sources": {name: read_installed_asset(name) for name in list_startup_modules()},
    }
    script = read_installed_asset("module-loader.js") + (HOST_DIRECTORY / "component.js").read_text(
        encoding="utf-8"
    )
    return st.components.v2.component(
        "player",
        js=f"{script}\nexport default createComponent({json.dumps(config)}, loadModules);",
        css=(HOST_DIRECTORY / "component.css").read_text(encoding="utf-8"),
        isolate_styles=False,
    )


def _serve_directory(directory: Path) -> str:
    """Return its relative URL. The name changes with its files, so no browser keeps stale ones."""
    stats = sorted((path.name, path.stat().st_mtime_ns) for path in directory.rglob("*"))
    name = f"{directory.name}_{zlib.crc32(repr(stats).encode()):x}"
    return f"component/{declare_component(name, path=directory).name}/"
