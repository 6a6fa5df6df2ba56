"""Links and scene files are users' stored data. Add cases to stored/; never change one."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import pytest
from driver import Driver
from hypothesis import given, settings
from hypothesis import strategies as st

from core.terms import TermSet
from logit_lab.analysis.resources import MAX_ELEMENTS, MAX_OPERATIONS, ProblemSize
from logit_lab.datasets.catalog import generate_dataset, load_feature_subset
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.operations import OpenScene, OpenSceneFile, RestoreWork
from logit_lab.settings.links import decode_query, format_query, split_link
from logit_lab.settings.scenes import Scene, decode_scenes, encode_scenes
from logit_lab.settings.schema import NAMES_BY_LINK_KEY
from logit_lab.views.registry import PAGES, SCENE_PAGE_SLUGS

STORED_DIRECTORY = Path(__file__).parent.parent / "stored"
STORED_LINKS = [
    case
    for version in (1, 2)
    for case in json.loads((STORED_DIRECTORY / f"links-{version}.json").read_text())
]


def hash_dataset(data):
    text = repr([data.X.tolist(), data.y.tolist(), data.classes])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def open_in_new_browser(url):
    return Driver(url).send(RestoreWork(None, None, []))


@pytest.mark.parametrize("case", STORED_LINKS, ids=lambda case: case["name"])
def test_a_stored_link_gives_the_same_data_and_numbers(case):
    driver = Driver(case["link"])
    for each in (driver, Driver(f"/{driver.response.address}"), Driver(driver.get_share_link())):
        assert (each.notices, hash_dataset(each.split.dataset)) == ([], case["data"])
        assert each.cost == pytest.approx(case["cost"], rel=1e-8)
        pinned_runs = each.runs[1:] if each.settings.view.pinned_runs else []
        assert [run.costs[-1] for run in pinned_runs] == pytest.approx(case["pins"], rel=1e-8)


def test_a_stored_scene_file_opens_whole():
    content = (STORED_DIRECTORY / "scenes-1.json").read_bytes()
    driver = Driver("/scenes").upload(content, operation_class=OpenSceneFile)
    assert driver.notices == []
    driver.send(OpenScene("my0")).click("Answer")
    assert "Homework" in driver.text
    assert "0.6245" in driver.text
    assert (driver.split.class_names, round(driver.cost, 4)) == (["fail", "pass"], 0.6245)
    assert driver.click("Next").response.page == "evaluate"


@pytest.mark.parametrize("slug", SCENE_PAGE_SLUGS)
def test_a_shared_link_gives_the_same_page_and_fits_a_qr_code(slug):
    driver = Driver(f"https://logit-lab.example.edu/{slug}")
    link = driver.get_share_link()
    assert {"v", "data", "m", "lam", "degree", "optimizer", "lr"} <= set(split_link(link)[1])
    assert len(link) <= 500
    recipient = Driver(link)
    assert (recipient.notices, recipient.cost) == ([], driver.cost)
    assert recipient.get_share_link() == link


def test_drawn_points_travel_up_to_300_and_uploads_never():
    data = generate_dataset("moons", 300, 0.5, 3)
    driver = Driver(format_query({"source": "drawn", "drawing": data}))
    assert (hash_dataset(driver.split.dataset), driver.notices) == (hash_dataset(data), [])
    for patch in (
        {"source": "drawn", "drawing": generate_dataset("moons", 301, 0.5, 3)},
        {"source": "upload", "upload": data, "drawing": data},
    ):
        query = format_query(patch | {"lam": 2})
        assert len(query) < 40
        driver = open_in_new_browser(query)
        assert (driver.settings.model.lam, driver.settings.data.source) == (2, "blobs")
        assert "link" in "".join(driver.notices)


def test_a_scene_file_keeps_data_exactly():
    wine = load_feature_subset("wine")
    data = replace(wine, X=wine.X / 3, classes=("</script>", "é", "=1"))
    content = encode_scenes([Scene("loss", {"source": "upload", "upload": data})])
    (scene,), _ = decode_scenes(content, SCENE_PAGE_SLUGS)
    assert hash_dataset(scene.patch["upload"]) == hash_dataset(data)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("m", "1e9"), ("lam", "nan"), ("lr", "0"), ("steps", "inf"), ("data", "x"),
        ("pins", "a_b"), ("pins", "m:3"), ("drawn", "eJw"), ("start", "1," * 30_000),
        ("color", "red"), ("upload", "x"), ("v", "3"),
    ],
    ids=lambda value: value[:10],
)  # fmt: skip
def test_a_bad_value_is_named_and_the_rest_loads(key, value):
    patch, (notice,) = decode_query({key: value, "seed": "7"})
    assert patch == {"seed": 7}
    assert key in notice
    assert len(notice) < 250


def test_a_link_past_the_work_limit_is_reduced_with_a_notice():
    driver = Driver("/?m=50000&steps=100000&classes=4&seed=3")
    assert driver.response.address == "?v=2&m=50000&classes=4&seed=3"
    assert "work limit" in driver.notices[0]


@pytest.mark.parametrize(
    ("m", "K", "degree", "step_count"), [(100_000, 5, 6, 200), (1_000_000, 2, 1, 500)]
)
def test_the_work_limit_admits_the_promised_sizes(m, K, degree, step_count):
    size = ProblemSize.from_counts(m, TermSet(2, degree), K)
    operation_count = size.estimate_fit_operations() + size.estimate_run_operations(step_count)
    assert operation_count < MAX_OPERATIONS
    assert m * size.term_count < MAX_ELEMENTS


TEXTS = st.text(max_size=8) | st.sampled_from(
    ["", *"0 1 2 3 -1 0.5 1e9 1e-300 auto 1,2 0,0,0 1e99,-1e99 iris hours typed adam".split()]  # noqa: SIM905
)
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["x", "y", "m", "data"]), inner)
    ),
    max_leaves=6,
)
SCENE_KEYS = "scenes version page title settings data x y classes features window"


@settings(max_examples=150)
@given(
    st.sampled_from(list(PAGES)),
    st.dictionaries(st.sampled_from(list(NAMES_BY_LINK_KEY)), TEXTS, max_size=8),
)
def test_any_link_gives_its_page_with_a_plot(slug, query):
    patch, notices = decode_query(query)
    assert len(patch) + len(notices) >= len(query)
    driver = open_in_new_browser(f"/{slug}?v=1&{urlencode(query)}")
    assert driver.response.page == slug
    assert driver.list_blocks(Plot)


@settings(max_examples=200)
@given(st.sampled_from(SCENE_KEYS.split()), JSON)
def test_any_damage_to_a_scene_file_gives_a_plot_or_a_message(key, value):
    stored = json.loads((STORED_DIRECTORY / "scenes-1.json").read_text())
    scene = stored["scenes"][0]
    next(part for part in (stored, scene, scene["data"]) if key in part)[key] = value
    driver = Driver("/sigmoid").upload(json.dumps(stored).encode(), operation_class=OpenSceneFile)
    if driver.session.state.workspace.scenes:
        driver.send(OpenScene("my0"))
        assert driver.list_blocks(Plot) or "two classes" in driver.text
    else:
        assert "scene" in driver.notices[0]


def test_a_stored_scene_with_categories_and_weights_gives_the_same_cost():
    content = (STORED_DIRECTORY / "scenes-2.json").read_bytes()
    driver = Driver("/scenes").upload(content, operation_class=OpenSceneFile)
    assert (driver.notices, driver.cost) == ([], pytest.approx(0.5661586503777803))
    assert driver.split.dataset.categories[0].name == "town"
