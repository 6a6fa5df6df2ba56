"""Stages as a lecturer builds them, predictions, the presenter's window, and version 1."""

import json

import numpy as np
import pytest
from driver import Driver
from hypothesis import given
from hypothesis import strategies as st

import logit_lab.protocol.operations as ops
from logit_lab.protocol.blocks import Plot
from logit_lab.views.descent.plain_code import run_plain_step


def build_scene():
    driver = Driver("/?data=xor&steps=100").send(ops.EditStages("begin"))
    driver.click("Hide model").click("Hide cost").click("Update stage 1")
    driver.send(ops.ChangeStage("text", "Which <b>line</b>?"), ops.ChangeStage("kind", "option"))
    driver.send(ops.ChangeStage("options", "One; None"), ops.ChangeStage("truth", "None"))
    driver.click("Show model").change(degree=2).seek(100).click("Add this as a stage")
    fields = {"role": "answer", "text": "None.", "notes": "Pause here.", "play_from": "0"}
    return driver.send(*(ops.ChangeStage(*item) for item in fields.items()))


def test_a_built_scene_is_saved_and_presented_as_it_was_set_up():
    content = build_scene().download("scenes")
    assert json.loads(content)["version"] == 2
    driver = Driver().upload(content, operation_class=ops.OpenSceneFile).click("Present")
    assert "Which <b>line</b>?" in driver.text
    assert "Cost J" not in driver.text
    assert {layer.part for layer in driver.get_plot().layers} == {"points"}
    assert driver.get_plot().probe is None
    driver.click("One").change(show_presenter=1).click("Answer")
    assert driver.response.stage_change.play_from == 0
    assert driver.cost == Driver("/?data=xor&steps=100&degree=2&step=100").cost
    assert ('"option picked"' in driver.markup, "None ✓" in driver.text) == (True, True)
    assert ("Pause here." in str(driver.response.presenter), "Pause" in driver.text) == (
        True,
        False,
    )
    assert driver.click("Previous").settings.model.degree == 1


def test_stages_are_duplicated_reordered_removed_and_undone():
    def list_texts():
        return [stage.text[:4] for stage in driver.session.state.workspace.scenes[0].stages]

    driver = build_scene().click("Duplicate").click("Move earlier").click("Move earlier")
    assert list_texts() == ["None", "Whic", "None"]
    assert driver.click("Stage 2").settings.model.degree == 1
    driver.click("Remove")
    assert list_texts() == ["None", "None"]
    driver.click("Undo")
    assert len(list_texts()) == 3


def test_a_stage_may_be_on_another_page_and_a_text_is_hidden_by_a_click():
    driver = build_scene().navigate("sigmoid")
    assert "Tumour" in driver.text
    assert (
        "Tumour"
        not in driver.send(
            next(each for _, each in driver.list_buttons() if each == ops.TogglePart("table"))
        ).text
    )
    driver.click("Add this as a stage").click("Done").click("Previous")
    assert driver.response.page == "descent"
    assert (driver.click("Next").response.page, "Tumour" in driver.text) == ("sigmoid", False)


def test_saving_a_scene_at_its_answer_keeps_its_question_as_it_was():
    content = Driver("/?scene=xor&stage=2").download("json")
    driver = Driver().upload(content, operation_class=ops.OpenSceneFile)
    assert (driver.cost, driver.settings.model.degree) == (pytest.approx(np.log(2)), 1)
    assert "model" not in {layer.part for layer in driver.get_plot().layers}


def test_a_guess_is_shown_beside_the_truth_and_live_changes_stay():
    assert (
        "You said 3. It is 4."
        in Driver("/?scene=odds&stage=1").change(guess=3).click("Answer").text
    )
    driver = (
        Driver("/?scene=xor")
        .send(ops.Gesture("guess", [(0, 1), (2, 3)], True, False))
        .change(lam=2)
    )
    line = driver.click("Answer").get_plot().layers[-2]
    assert (line.x.tolist(), line.y.tolist(), driver.settings.model.lam) == ([0, 2], [1, 3], 2)


def test_other_data_shows_what_the_scene_had_hidden():
    assert Driver("/?scene=xor").change(source="moons").settings.view.hidden_parts == ()


def test_links_of_version_1_show_what_they_did():
    assert len(Driver("/boundary?v=1&view=bias").split.dataset.y) == 200
    assert len(Driver("/boundary").split.dataset.y) == 20
    assert "0–1 loss" in Driver("/loss?v=1&p=0.3").text
    assert Driver("/digits?v=1&lam=2").cost == pytest.approx(np.log(10))
    assert "Test loss" in Driver("/regularization?v=1&cv=0").text
    assert "Test loss" not in Driver("/regularization").text
    assert "Where does the line" in Driver("/sigmoid?v=1&view=line&scene=line").text


@given(
    st.sampled_from(
        ["text", "role", "settings", "page", "notes", "play_from", "predict", "goal", "x"]
    ),
    st.recursive(
        st.none()
        | st.floats(allow_nan=False, allow_infinity=False)
        | st.sampled_from(["", "line", "gap", "scenes", "<b>"]),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(st.sampled_from(["kind", "measure", "hide", "data"]), inner)
        ),
        max_leaves=3,
    ),
)
def test_any_damage_to_a_stage_leaves_a_scene_that_opens(key, value):
    scene = {"page": "descent", "stages": [{key: value}, {"text": "Next"}]}
    content = json.dumps({"format": "logit-lab-scenes", "version": 2, "scenes": [scene]}).encode()
    driver = Driver("/sigmoid").upload(content, operation_class=ops.OpenSceneFile)
    assert driver.list_blocks(Plot)
    assert "Next" in driver.send(ops.AdvanceScene(1)).text


@pytest.mark.parametrize("query", ["lam=3", "data=penguins&lam=2", "data=moons&degree=3"])
def test_the_six_lines_of_the_code_tab_take_cores_step(query):
    (run,) = Driver(f"/?{query}&steps=10").runs
    *_, w, b = run_plain_step(run.problem, run.history[4], run.learning_rate).values()
    np.testing.assert_allclose(
        np.column_stack([np.atleast_2d(w), np.atleast_1d(b)]), run.history[5], atol=1e-12
    )
