"""JupyterLab on loopback, with its own settings and no request to another host."""

import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from harness.server import find_free_port, run_server_process

RUN_ALL_CELLS = """async () => {
  await jupyterapp.restored;
  await jupyterapp.shell.currentWidget.sessionContext.ready;
  await jupyterapp.commands.execute("notebook:run-all-cells");
}"""


@contextmanager
def serve_jupyter(directory: Path) -> Iterator[str]:
    """Yield the address of a notebook in `directory`, with {} for its name."""
    port, token = find_free_port(), secrets.token_hex()
    settings = directory / "settings" / "@jupyterlab"
    for name, values in {
        "apputils-extension/notification": {"fetchNews": "false"},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }.items():
        (path := settings / f"{name}.jupyterlab-settings").parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    options = {
        "ip": "127.0.0.1",
        "port": port,
        "IdentityProvider.token": token,
        "LabApp.extension_manager": "readonly",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.user_settings_dir": settings.parent,
        "LabApp.workspaces_dir": directory / "workspaces",
    }
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
    ]
    with run_server_process(
        [*command, *(f"--{k}={v}" for k, v in options.items())], port, directory
    ) as server:
        yield f"{server.url}/doc/tree/{{}}?token={token}"


def run_all_cells(page: Page) -> None:
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext", timeout=60_000)
    page.evaluate(RUN_ALL_CELLS)
