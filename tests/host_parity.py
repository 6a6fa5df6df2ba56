"""The numbers that must be the same in CPython and in Pyodide."""

import json
from pathlib import Path

import numpy as np
from driver import Driver

from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.operations import OpenScene, OpenSceneFile
from logit_lab.session.gallery import get_built_in_scenes

STORED_DIRECTORY = Path(__file__).parent / "stored"


def list_numbers(driver):
    """Return the costs and the plotted weights, at the first, the current and the last frame."""
    layers = [layer for plot in driver.list_blocks(Plot) for layer in plot.layers]
    series = [
        driver.response.cost,
        *(each.model.weights for each in layers if hasattr(each, "model")),
    ]
    arrays = (s.values[[0, driver.frame_index, -1]] if isinstance(s, Frames) else s for s in series)
    assert driver.notices == []
    return [value for array in arrays if array is not None for value in np.ravel(array).tolist()]


def compute_numbers(host):
    links = [case["link"] for case in json.loads((STORED_DIRECTORY / "links-1.json").read_text())]
    links += [f"/?scene={name}" for name in get_built_in_scenes()]
    numbers = {link: list_numbers(Driver(link, host)) for link in links}
    content = (STORED_DIRECTORY / "scenes-1.json").read_bytes()
    driver = Driver("/scenes", host).upload(content, operation_class=OpenSceneFile)
    return numbers | {name: list_numbers(driver.send(OpenScene(name))) for name in ("my0", "my1")}
