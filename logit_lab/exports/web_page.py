"""A response as one HTML file, with the same player as the app and no need of a server."""

import base64
import json
import re
from collections.abc import Callable, Sequence

from logit_lab.assets import list_startup_modules
from logit_lab.components.markup import render_html
from logit_lab.protocol.messages import Response, encode_message

START_SCRIPT = """
const read = (id) => Uint8Array.fromBase64(document.getElementById(id).textContent);
const sources = JSON.parse(new TextDecoder().decode(read("modules")));
const { Player } = await loadModules(sources, "player.js");
const main = document.querySelector("main");
let index = Number(main.dataset.stage);
const onOperation = ({ type, offset }) => {
  if (type === "AdvanceScene" && document.getElementById(`stage${index + offset}`)) {
    player.playback.timeline = null;
    player.show(read(`stage${(index += offset)}`));
  }
};
const player = new Player(main, { loadPlotly: async () => Plotly, onOperation });
player.show(read(`stage${index}`));
"""


def export_web_page(
    responses: Sequence[Response], first_index: int, read_asset: Callable[[str], str]
) -> bytes:
    """`read_asset` returns the text of "plotly.min.js", or of a file in `frontend/`."""
    modules = {
        name: read_asset(name) for name in [*list_startup_modules(read_asset), "vendor/temml.js"]
    }
    # Users' text is only ever inside the base64, where it cannot end a tag.
    payloads = [
        t'<script type="text/plain" id="{name}">{base64.b64encode(content).decode()}</script>\n'
        for name, content in (
            *((f"stage{i}", encode_message(each)) for i, each in enumerate(responses)),
            ("modules", json.dumps(modules).encode()),
        )
    ]
    head = render_html(
        t'<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        t'<link rel="icon" href="data:,"><title>{responses[0].title} · Logit Lab</title>'
        t"\n{payloads}"
    )
    plotly = re.sub("<(?=/script|!--)", r"\\x3c", read_asset("plotly.min.js"))
    start = read_asset("module-loader.js") + START_SCRIPT
    return (
        f"{head.html}<style>body {{ margin: 0 }}{read_asset('player.css')}</style>\n<main "
        f"data-stage={first_index}></main>\n"
        f'<script>{plotly}</script>\n<script type="module">{start}</script>\n</html>\n'
    ).encode()
