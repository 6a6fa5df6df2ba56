"""Input is never silently changed or lost."""

import json

import msgspec
import pytest
from driver import Driver

import logit_lab.protocol.operations as ops
from logit_lab.protocol.blocks import Control, Slider, TextInput
from logit_lab.settings.schema import NAMES_BY_LINK_KEY, SPECS
from logit_lab.views.registry import PAGES

URLS = [f"/{slug}?view={tab}&steps=5" for slug, page in PAGES.items() for tab in page.tabs or [""]]


def test_scores_typed_before_any_response_are_all_kept():
    driver = Driver("/softmax")
    operations = [
        msgspec.structs.replace(driver.get_control(f"Score z{subscript}").operation, value=text)
        for subscript, text in zip("₀₁₂", "345", strict=True)
    ]
    assert driver.send(*operations).settings.view.scores == (3, 4, 5)


def test_ten_page_downs_in_one_request_advance_ten_stages():
    driver = Driver("/scenes").click("Present the lectures").send(*[ops.AdvanceScene(1)] * 10)
    assert (driver.settings.view.scene, driver.settings.view.stage) == ("odds", 3)


@pytest.mark.parametrize(
    ("url", "label", "text", "name", "expected"),
    [
        ("/softmax", "Score z₀", "1,5", "scores", (1.5, 1, 0.1)),
        ("/boundary", "Weight w₁", "1,5", "boundary_weights", (1.5, 2, -4)),
        ("/sigmoid?view=curve", "Bias b", "−1,5", "weight_bias_input", (1, -1.5, 2)),
        ("/", "Run length", "2,000", "step_count", 2000),
        ("/", "λ", "0,37", "lam", 0.37),
    ],
)
def test_field_is_parsed_as_one_number(url, label, text, name, expected):
    assert Driver(url).type_value(label, text).settings.get(name) == expected


def test_number_with_two_readings_is_refused():
    (notice,) = Driver("/").type_value("λ", "2,000").notices
    assert "2 or 2000" in notice


@pytest.mark.parametrize("url", [url for url in URLS if "scenes" not in url])
def test_refusals_name_the_visible_label(url):
    driver = Driver(url)
    settings, names = driver.settings, {control.name for control in driver.list_blocks(Control)}
    assert names
    assert not names & {"", *SPECS, *NAMES_BY_LINK_KEY}
    for control in driver.list_blocks(Slider | TextInput):
        (notice,) = driver.type_value(control.name, "1;x").notices
        assert notice.startswith(f"{control.name} must be ")
    assert driver.settings == settings


def test_click_on_the_digit_pad_does_not_change_the_reading():
    path = [(0.5 + 0.1 * x, 0.5 + 0.15 * y) for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0), (0, 1))]
    zero, click = (ops.Gesture("ink", each, True, False) for each in (path, [(0.02, 0.98)]))
    expected = Driver("/digits?view=draw").send(zero).text
    assert "It reads–" not in expected
    assert Driver("/digits?view=draw").send(click, zero).text == expected


@pytest.mark.parametrize("url", ["/regularization?degree=2", "/digits?view=smoothing"])
def test_typed_lam_survives_stepping_forward_and_back(url):
    driver = Driver(url).change(lam=0.37)
    for offset in (1, -1):
        driver.seek(float(driver.response.timeline.values[driver.frame_index + offset]))
    assert driver.response.timeline.values[driver.frame_index] == 0.37


def test_likelihood_has_no_test_share_control():
    names = [control.name for control in Driver("/loss?view=likelihood").list_blocks(Control)]
    assert "Size" in names
    assert "Test share" not in names


def test_double_click_removes_one_scene():
    driver = Driver("/scenes").send(ops.AddScene("xor"), ops.AddScene("xor"))
    remove = next(each for name, each in driver.list_buttons() if name.startswith("Remove"))
    assert len(driver.send(remove, remove).session.state.workspace.scenes) == 1


def test_saving_an_opened_scene_keeps_its_texts():
    driver = Driver("/?scene=batches").seek(3).click("Answer")
    (scene,) = json.loads(driver.download("json"))["scenes"]
    assert scene["title"] == "Mini-batches"
    assert [stage["text"][:9] for stage in scene["stages"]] == ["Each step", "Often. Ea"]
