"""The built-in scenes: their numbers, their claims, their hidden answers and their challenges."""

import re

import numpy as np
import pytest
from driver import Driver, strip_markup

import core
import logit_lab.protocol.operations as ops
from logit_lab.analysis.cache import use_cache
from logit_lab.analysis.digits import train_digits
from logit_lab.components.parts import list_parts
from logit_lab.protocol.blocks import Control, Plot, Text, Transport
from logit_lab.session.gallery import SCENES_PATH, get_built_in_scenes
from logit_lab.session.rendering import build_page_view
from logit_lab.settings.scenes import decode_scenes, encode_scenes
from logit_lab.views.registry import SCENE_PAGE_SLUGS

SCENES = get_built_in_scenes()
RELEASED_NAMES = (
    "tasks line odds slope bias boundary likelihood entropy step penalty softmax reference two "
    "jacobian onehot digits toolarge toosmall unscaled separable outlier imbalance xor overfit "
    "batches newton"
)
NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?<!,)")
# Numbers of a scene's text that are not on its screens. The tests of claims below cover them.
CLAIMED_NUMBERS = {"imbalance": {90}, "line": {5}}
SOLUTIONS = {
    "odds": {"probability": 0.88},
    "slope": {"weight_bias_input": "1,-3.1,2"},
    "beat": None,  # the optimum's weights
    "likelihood": {"curve": "1.3,4.5"},
    "toolarge": {"optimizer": "newton"},
    "xor": {"degree": 5, "optimizer": "adam"},
    "overfit": {"sweep_lam": 0.3},
    "softmax": {"scores": "2,1,2.3"},
    "threshold": {"threshold": 0.19},
    "terms": {"terms": "radiussq"},
    "network": {"unit_lines": "-2,-1,1,2,-1,-2,2,1"},
}


def open_stage(name, index=0):
    return Driver(f"/?scene={name}&stage={index}")


def read_screen(driver):
    """Return all that is written or spoken, but for the stage's own text."""
    plots = driver.list_blocks(Plot)
    return " ".join(
        [
            *(
                strip_markup(driver.get_markup(each))
                for each in driver.list_blocks(Text)
                if each.css_class not in ("question", "navigation")
            ),
            *(f"{plot.description} {plot.result_text}" for plot in plots),
            *(getattr(layer, "text", "") for plot in plots for layer in plot.layers),
            *(trace.get("name", "") for plot in plots for trace in plot.figure["data"]),
            *(each.value for each in driver.list_blocks(Control)),
            *(each.labels[driver.frame_index] for each in driver.list_blocks(Transport)),
        ]
    )


def find_numbers(text):
    return {float(each.replace(",", "")) for each in NUMBER.findall(text)}


def test_the_gallery_is_a_valid_scene_file_with_every_released_name():
    assert decode_scenes(SCENES_PATH.read_bytes(), SCENE_PAGE_SLUGS)[1] == []
    assert set(RELEASED_NAMES.split()) <= SCENES.keys()
    assert all(scene.question and scene.answer for scene in SCENES.values())


@pytest.mark.parametrize(("name", "scene"), SCENES.items())
def test_each_number_of_a_text_is_on_screen_and_each_hidden_part_exists(name, scene):
    shown, stated = {0.0, 1.0} | CLAIMED_NUMBERS.get(name, set()), set()
    for index, stage in enumerate(scene.stages):
        driver = open_stage(name, index)
        shown |= find_numbers(read_screen(driver))
        stated |= set() if stage.goal else find_numbers(stage.text)
        with use_cache(driver.session.cache):
            view = build_page_view(driver.session.state)
        parts = {
            *list_parts([view.top, *view.main, *view.side, view.footer]),
            "pin-labels",
            "status",
        }
        assert (driver.notices, set(stage.patch.get("hidden_parts", ())) - parts) == ([], set())
    assert stated - shown == set()


@pytest.mark.parametrize(("name", "scene"), SCENES.items())
def test_the_answer_is_not_on_screen_before_it_is_asked_for(name, scene):
    index = scene.question_index
    driver, answer = Driver(f"/?scene={name}&stage={index}&present=1"), scene.stages[index + 1]
    before, plots = read_screen(driver), driver.list_blocks(Plot)
    earlier = find_numbers(" ".join(stage.text for stage in scene.stages[: index + 1]))
    secrets = {each for each in find_numbers(answer.text) - earlier if not each.is_integer()}
    assert secrets & find_numbers(before) <= {0.5}
    assert answer.text not in driver.text
    assert not re.search("Converges|Diverges|No finite", before)
    position = driver.frame_index
    driver.click("Answer")
    assert answer.text in driver.text
    assert (read_screen(driver), driver.frame_index) != (before, position) or str(plots) != str(
        driver.list_blocks(Plot)
    )


def test_page_down_walks_every_stage_but_the_challenges_and_page_up_returns():
    driver = Driver("/scenes").click("Present the lectures")
    expected = [
        (n, i)
        for n, scene in SCENES.items()
        for i, each in enumerate(scene.stages)
        if not each.goal
    ]
    for offset, positions in ((1, expected), (-1, expected[::-1][:12])):
        for name, index in positions:
            assert (driver.settings.view.scene, driver.settings.view.stage) == (name, index)
            assert driver.settings == Driver(f"/?scene={name}&stage={index}&present=1").settings
            driver.send(ops.AdvanceScene(offset))


@pytest.mark.parametrize(
    ("name", "index"),
    [(n, i) for n, scene in SCENES.items() for i, each in enumerate(scene.stages) if each.goal],
)
def test_a_challenge_starts_unsolved_and_can_be_solved(name, index):
    driver = open_stage(name, index)
    assert "Solved" not in driver.text
    if not (solution := SOLUTIONS[name]):
        fit = core.fit(driver.split.dataset.X, driver.split.dataset.y)
        solution = {"boundary_weights": ",".join(f"{w:.1f}" for w in fit.W[0])}
    assert "✓ Solved" in driver.change(**solution).text
    assert f"{name}:{index}" in driver.response.work.workspace
    assert f"1 of {len(SOLUTIONS)} solved" in driver.navigate("scenes").text


def test_claims_about_learning_rates():
    assert (np.diff(open_stage("toolarge").runs[0].costs) < 0).all()
    assert open_stage("toolarge", 2).runs[0].status == "diverged"
    (run,) = open_stage("toosmall").runs
    assert (np.diff(run.costs) < 0).all()
    assert run.costs[0] - run.costs[-1] < 0.5 * (run.costs[0] - run.problem.optimum.cost)
    (run,) = open_stage("unscaled").runs
    assert run.costs[-100] - 0.01 < run.costs[-1] > run.problem.optimum.cost + 0.2
    for name, index in (("toosmall", 2), ("unscaled", 2), ("separable", 3), ("landscape", 3)):
        assert open_stage(name, index).runs[0].status == "converged"


def test_claims_about_optimizers():
    minibatch, batch = open_stage("batches").runs
    assert (np.diff(minibatch.costs) > 0).mean() > 0.25
    assert (np.diff(batch.costs) < 0).all()
    newton, batch = open_stage("newton").runs
    assert [newton.at(4).status, newton.at(5).status, batch.status] == [
        "step_limit",
        "converged",
        "step_limit",
    ]


def test_claims_about_data():
    assert "0.5 at 5.55" in open_stage("line", 2).text  # so the student with 5 hours is failed
    data = open_stage("outlier").split.dataset
    inliers = data.select_rows(np.arange(len(data.y)) != data.X[:, 1].argmax())
    w_all, w_inliers = (complex(*core.fit(each.X, each.y, 0.3).weights) for each in (data, inliers))
    assert abs(np.degrees(np.angle(w_all / w_inliers))) > 20
    assert open_stage("outlier", 1).cost == pytest.approx(core.fit(inliers.X, inliers.y, 0.3).cost)
    linear, quadratic = (open_stage("xor", index).runs[0].at(300) for index in (1, 2))
    assert linear.accuracy < 0.6 < 0.95 < quadratic.accuracy
    data = open_stage("imbalance").split.dataset
    fit = core.fit(data.X, data.y)
    assert 0.9 < fit.accuracy < np.mean(data.y == 0) + 0.01
    assert fit.predict(data.X[data.y == 1]).mean() < 0.5


def test_claims_about_softmax():
    trained, shifted = open_stage("reference", 1).text.split("Less row 0")
    assert (
        re.findall(r"0\.\d{3}(?= class|\s*$)", trained)[-3:]
        == re.findall(r"0\.\d{3}(?= class|\s*$)", shifted)
        != []
    )
    formula = next(
        each for each in open_stage("two", 1).list_blocks(Text) if "sigmoid:" in each.html
    )
    np.testing.assert_allclose(*(slot.values.values for slot in formula.slots[-2:]), atol=1e-12)
    weights = train_digits(1.0)[0].history[-1, 0, :-1].reshape(8, 8)
    assert weights[3:5, 3:5].max() < -1 < 0.4 < weights[3:5, [1, 2, 6]].min()


def test_claims_about_spam_and_l1():
    assert re.search(r"σ\(−1\.\d+\) = 0\.1", open_stage("spam", 2).text)
    assert re.search(r"σ\(\d\.\d+\) = 0\.9", open_stage("spam", 3).text)
    assert "6 of 6" in open_stage("selection").text
    assert re.search(r"2 of 6 z = \S+ \+ \S+·% \$ \+ \S+·% 000", open_stage("selection", 2).text)
    assert "2 of 2" in open_stage("lasso", 1).seek(0.1).text
    assert "1 of 2" in open_stage("lasso", 1).text


def test_claims_about_balanced_classes_and_networks():
    before, after = (
        [
            float(each)
            for each in re.search(
                r"Training (\S+) (\S+) \S+ (\S+) \S+ Always", open_stage("balanced", index).text
            ).groups()
        ]
        for index in (0, 2)
    )
    assert (after[1] > before[1] + 0.2, after[2] < before[2]) == (True, True)
    assert "Accuracy100.0%" in open_stage("network", 3).text
    assert re.search(r"Accuracy(9[7-9]|100)", open_stage("terms", 1).text)
    assert re.search(r"gets (9[7-9]|100)", open_stage("lift", 2).text)


def test_a_saved_list_is_not_doubled_by_opening_it_and_the_lectures_stay_within_reach():
    driver = Driver("/scenes").send(ops.AddScene("xor"), ops.AddScene("softmax"))
    scenes = driver.session.state.workspace.scenes
    driver.upload(encode_scenes(scenes), operation_class=ops.OpenSceneFile)
    assert driver.session.state.workspace.scenes == scenes
    driver.upload(encode_scenes(scenes[::-1]), operation_class=ops.OpenSceneFile)
    titles = [scene.title for scene in driver.session.state.workspace.scenes]
    assert titles == ["XOR", "Softmax", "Softmax", "XOR"]
    assert driver.click("Present the lectures").settings.view.scene == next(iter(SCENES))
