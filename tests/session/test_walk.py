"""Random walks over all that a page offers. `--walks N` takes more of them."""

import json
import random
import re

import msgspec
import numpy as np
import plotly.graph_objects as go
import pytest
from driver import Driver, fill_slots, make_chunk, strip_markup

import logit_lab.protocol.operations as ops
from logit_lab.analysis.cache import ResultCache
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Choice, Control, Plot, Slider, Text, Toggle
from logit_lab.protocol.messages import Request, encode_message
from logit_lab.settings.schema import SPECS
from logit_lab.views.registry import PAGES

STEP_COUNT = 120
MAX_VALUES = {"row_count": 2_000, "step_count": 2_500}  # larger ones only take longer


def decode_response(response):
    content = encode_message(response)
    json_length = int.from_bytes(content[:8], "little")

    def decode_array(fields):
        if "$array" not in fields:
            return fields
        offset = 8 + json_length + fields["offset"]
        return np.frombuffer(content, fields["$array"], fields["length"], offset)

    return json.loads(content[8 : 8 + json_length], object_hook=decode_array)


def choose_value(rng, control):
    if isinstance(control, Choice):
        return rng.choice(re.findall('value="([^"]*)"', control.html))
    if isinstance(control, Toggle):
        return rng.choice("01")
    if control.operation.name in ("missing_values", "message"):
        return rng.choice(["", "0; 999", "<b>Money!</b>"])
    codec = SPECS[control.operation.name].codec
    limits = [getattr(getattr(codec, "codec", codec), end, 0) for end in ("low", "high")]
    stops = control.stops.tolist() if isinstance(control, Slider) else [1, 2, 30]
    value = rng.choice([stops[0], stops[-1], rng.choice(stops), rng.choice(limits)])
    return str(min(value, MAX_VALUES.get(control.operation.name, value)))


def list_moves(rng, driver):
    """Yield lists of operations, each of them one thing that a visitor could do."""
    for control in driver.list_blocks(Control):
        value = choose_value(rng, control)
        yield [msgspec.structs.replace(control.operation, value=value.replace("&quot;", '"'))]
    buttons = [each for _, each in driver.list_buttons() if each != ops.Download("html")]
    yield from ([each] for each in rng.sample(buttons, min(8, len(buttons))))
    if timeline := driver.response.timeline:
        yield [ops.Seek(timeline.name, rng.choice(timeline.values.tolist()))]
    for plot in driver.list_blocks(Plot):
        if "xaxis" not in (layout := plot.figure["layout"]):
            continue
        ranges = [layout[axis]["range"] for axis in ("xaxis", "yaxis")]
        points = [tuple(rng.uniform(*each) for each in ranges) for _ in range(3)]
        if plot.probe:
            yield [ops.ChangeSetting("probe", value="{},{}".format(*points[0]))]
        if names := [each.name for each in plot.gestures if each.frame_positions is None]:
            name = rng.choice(names)
            yield [ops.Gesture(name, [p], i == 0, i < 2) for i, p in enumerate(points)]


def assert_numbers_are_defined(driver):
    """The formatters print NaN as a dash, which only an undefined metric may be."""
    is_dash_allowed = driver.response.page in ("evaluate", "digits")
    for block in (each for each in driver.list_blocks(Text) if "<pre" not in each.html):
        text = strip_markup(fill_slots(block, driver.frame_index))
        assert not re.search(r"\b(nan|None)\b|<Template|Interpolation\(", text)
        assert is_dash_allowed or not re.search(r"(^|[ (])–($|[ ,)])", text), text
    for plot in driver.list_blocks(Plot):
        for model in (layer.model for layer in plot.layers if hasattr(layer, "model")):
            is_animated = isinstance(model.weights, Frames)
            assert np.isfinite(model.weights.values if is_animated else model.weights).all()
    assert driver.cost is None or np.isfinite(driver.cost)


def test_the_check_of_numbers_finds_a_nan():
    driver = Driver()
    tiles = next(block for block in driver.list_blocks(Text) if block.css_class == "tiles")
    tiles.slots[0].values.values = tiles.slots[0].values.values * np.nan
    with pytest.raises(AssertionError):
        assert_numbers_are_defined(driver)


def test_a_random_walk_raises_nothing_and_shows_nothing_stale(walk_seed, edge_case_csv_files):
    rng, driver = random.Random(walk_seed), Driver()
    for _ in range(STEP_COUNT):
        operations, random_value = rng.choice(list(list_moves(rng, driver))), rng.random()
        if random_value < 0.1:
            operations = [ops.Navigate(rng.choice(list(PAGES)))]
        elif random_value < 0.15:
            content = rng.choice(list(edge_case_csv_files.values()))
            operations = [make_chunk("key", content), ops.OpenTable("key", "edge.csv")]
        elif random_value < 0.25 and (tabs := list(driver.session.state.page.tabs)):
            operations = [ops.ChangeSetting("active_tab", value=rng.choice(tabs))]
        print(driver.response.address, operations)
        assert_numbers_are_defined(driver.send(*operations))
        cache, driver.session.cache = driver.session.cache, ResultCache()
        uncached = driver.session.handle_message(Request())
        driver.session.cache = cache
        np.testing.assert_equal(decode_response(uncached), decode_response(driver.response))


@pytest.mark.parametrize("slug", PAGES)
def test_every_view_accepts_every_edge_case_table(slug, edge_case_csv_files):
    for name, content in edge_case_csv_files.items():
        driver = Driver("/data").upload(content).change(test_fraction=0.5).navigate(slug)
        for tab in PAGES[slug].tabs or [""]:
            assert_numbers_are_defined(driver.change(active_tab=tab))
            assert (driver.notices, driver.settings.data.source) == ([], "upload"), name


@pytest.mark.parametrize("slug", PAGES)
def test_every_plot_is_valid_plotly_and_has_a_text_alternative(slug):
    driver = Driver(f"/{slug}")
    tabs = PAGES[slug].tabs or [""]
    plots = [plot for tab in tabs for plot in driver.change(active_tab=tab).list_blocks(Plot)]
    assert plots
    for plot in plots:
        go.Figure(json.loads(re.sub('"@[a-z]+"', '"black"', json.dumps(plot.figure))))
        assert len(plot.description) > 15


@pytest.mark.parametrize("K", [11, 20])
def test_points_regions_and_legend_agree_and_distinguish_every_class(K):
    rows = "".join(f"{k + i / 9},{(k * 7 + i) % 5},kind {k}\n" for k in range(K) for i in range(4))
    driver = Driver("/data").upload(f"u,v,kind\n{rows}".encode()).change(lam=1)
    plot = driver.navigate("descent").get_plot()
    layers, legend = {type(each).__name__: each for each in plot.layers}, plot.figure["data"][:K]
    colors, points = [entry["marker"]["color"] for entry in legend], layers["PointsLayer"].points
    assert [entry["name"] for entry in legend] == [f"kind {k}" for k in range(K)]
    assert colors == [style.color for style in points.styles] == layers["FieldLayer"].class_colors
    assert len(set(colors)) == K
    np.testing.assert_array_equal(points.labels, np.repeat(range(K), 4))
