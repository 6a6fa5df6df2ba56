"""A `Session` behind a widget's messages."""

import base64
import json
import secrets
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import traitlets
from anywidget import AnyWidget

from core import Model
from core.schema import InputSchema
from logit_lab.analysis.cache import use_cache
from logit_lab.analysis.problems import get_optimal_model
from logit_lab.analysis.slices import get_slice
from logit_lab.analysis.splits import load_split
from logit_lab.analysis.training import compute_run
from logit_lab.assets import FRONTEND_DIRECTORY, read_installed_asset
from logit_lab.components.markup import render_html
from logit_lab.datasets.arrays import choose_schema
from logit_lab.figures.still_picture import render_still_picture
from logit_lab.limits import InputError
from logit_lab.protocol.messages import Request, decode_request, encode_message
from logit_lab.session.session import Session
from logit_lab.settings.keywords import parse_keywords
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.settings.schema import NAMES_BY_LINK_KEY

HOST_DIRECTORY = Path(__file__).parent


@cache
def _bundle_script() -> str:
    paths = (
        path.relative_to(FRONTEND_DIRECTORY).as_posix() for path in FRONTEND_DIRECTORY.rglob("*.js")
    )
    sources = json.dumps({path: read_installed_asset(path) for path in paths})
    host = (HOST_DIRECTORY / "widget.js").read_text(encoding="utf-8")
    return (
        f"{read_installed_asset('module-loader.js')}{host}export default createWidget(() => "
        f'loadModules({sources}, "player.js"));'
    )


class Explorer(AnyWidget):
    """The app in a cell. `settings`, `model` and `data` are as on screen."""

    _esm = _bundle_script()
    _css = read_installed_asset("player.css").replace('url("icon.svg")', "none") + (
        HOST_DIRECTORY / "widget.css"
    ).read_text(encoding="utf-8")
    picture_class = traitlets.Unicode().tag(sync=True)
    address = traitlets.Unicode().tag(sync=True)  # observe it to react to a change

    def __init__(self, session: Session, schema: InputSchema | None = None) -> None:
        """`schema` is that of the caller's X."""
        super().__init__(picture_class=f"logit-lab-{secrets.token_hex(6)}")
        self._session, self._schema = session, schema
        self._respond(Request(), is_sent=False)
        self.on_msg(self._receive_message)

    @property
    def settings(self) -> dict[str, Any]:
        """By the keys of a link. None stands for an automatic value."""
        settings = self._session.state.settings
        return {
            key: settings.get(name) for key, name in NAMES_BY_LINK_KEY.items() if key != "drawn"
        }

    def update_settings(self, page: str | None = None, **settings: Any) -> None:
        """Raise a ValueError, and change nothing, if a setting is not valid or asks for too
        much.
        """
        self._session.apply_patch(parse_keywords(settings), page)
        self._respond(Request())

    @property
    def model(self) -> Model:
        """On the descent page the model at the current step, and elsewhere the optimum."""
        state, settings = self._session.state, self._session.state.settings
        with use_cache(self._session.cache):
            split = load_split(settings.data)
            if state.page_slug == HOME_PAGE:
                run = compute_run(split, settings.model, settings.training).run
                model = run.at(min(settings.view.step, run.steps))
            else:
                model = get_optimal_model(split, settings.model)
        schema = choose_schema(split.dataset, self._schema)
        return replace(model, problem=replace(model.problem, schema=schema))

    @property
    def data(self) -> tuple[np.ndarray, np.ndarray]:
        """X and y with any edits. y holds indices into `class_names`, as `model` predicts them."""
        with use_cache(self._session.cache):
            dataset = load_split(self._session.state.settings.data).dataset
        return dataset.X.copy(), dataset.y.copy()

    @property
    def class_names(self) -> tuple[str, ...]:
        with use_cache(self._session.cache):
            return load_split(self._session.state.settings.data).dataset.classes

    def _ipython_display_(self) -> None:
        """A still picture follows the widget, which hides it for as long as it is live."""
        from IPython.display import display

        display(self._repr_mimebundle_()[0], raw=True)  # type: ignore[index, no-untyped-call]
        with suppress(InputError), use_cache(self._session.cache):
            split = load_split(self._session.state.settings.data)
            svg = render_still_picture(
                get_slice(split, self._session.state.settings.view),
                get_optimal_model(split, self._session.state.settings.model),
            )
            url = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
            image = (
                t'<img class="{self.picture_class}" alt="The data and its best fit" src="{url}">'
            )
            display({"text/html": render_html(image).html}, raw=True)  # type: ignore[no-untyped-call]

    def _receive_message(self, _: object, content: dict[str, str], buffers: list[bytes]) -> None:
        if content["type"] == "plotly":
            self.send({"type": "plotly"}, [read_installed_asset("plotly.min.js").encode()])
        else:
            self._respond(decode_request(buffers[0] if buffers else b""))

    def _respond(self, request: Request, is_sent: bool = True) -> None:
        response = self._session.handle_message(request)
        if is_sent:
            self.send({"type": "response"}, [encode_message(response)])
        if not any(getattr(each.operation, "is_live", False) for each in request.operations):
            self.address = response.address
