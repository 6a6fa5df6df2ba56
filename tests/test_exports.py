import csv
import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from driver import Driver, strip_markup

import core
from core import datasets
from core.optimizers import OPTIMIZERS
from logit_lab.analysis.cache import use_cache
from logit_lab.cli.main import main
from logit_lab.datasets.catalog import generate_dataset
from logit_lab.protocol.blocks import Control, Text
from logit_lab.protocol.operations import OpenSceneFile
from logit_lab.session.downloads import build_offline_responses
from logit_lab.session.gallery import get_built_in_scenes
from logit_lab.settings.scenes import Scene, encode_scenes
from logit_lab.views.page import iterate_blocks

HOSTILE_TEXTS = (
    "</script><script>alert(1)</script>",
    '"; import os; os._exit(3) #\n"""\'',
    "=1+1",
)


@pytest.fixture
def export_scene(tmp_path):
    """Return the exported file's path, and a driver that shows the same scene."""

    def write_file(suffix, class_count=3, **settings):
        data = replace(
            generate_dataset("moons", 45, 0.8, class_count),
            features=HOSTILE_TEXTS[:2],
            label="@x",
            classes=HOSTILE_TEXTS[-class_count:],
        )
        patch = {"source": "upload", "upload": data, "step_count": 25, "lam": 0.5} | settings
        content = encode_scenes([Scene("descent", patch, HOSTILE_TEXTS[0])])
        (tmp_path / "scene.json").write_bytes(content)
        main(["export", str(tmp_path / "scene.json"), "-o", str(tmp_path / f"out.{suffix}")])
        return tmp_path / f"out.{suffix}", Driver().upload(content, operation_class=OpenSceneFile)

    return write_file


def run_script(code, directory):
    """Return what it prints, and its costs, weights and classes. `core` cannot be imported."""
    guard = "import sys; sys.modules['core'] = sys.modules['logit_lab'] = None"
    result = "[costs, np.column_stack([weights, bias]).tolist(), classes]"
    report = f"print(__import__('json').dumps({result}))"
    (directory / "run.py").write_text(f"{guard}\nexec({code!r})\n{report}", encoding="utf-8")
    output = subprocess.check_output([sys.executable, "-I", "run.py"], cwd=directory, text=True)
    return output, *json.loads(output.splitlines()[-1])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("suffix", "settings"),
    [
        ("py", {"class_count": 2, "standardize": False, "initialization": "random"}),
        ("py", {"standardize": True}),
        ("ipynb", {"degree": 3, "test_fraction": 0.2, "seed": 4}),
    ],
)
def test_the_script_and_the_notebook_reproduce_the_run(export_scene, optimizer, suffix, settings):
    path, driver = export_scene(suffix, optimizer=optimizer, learning_rate=0.1, **settings)
    code, (run,) = path.read_text(encoding="utf-8"), driver.runs
    if suffix == "ipynb":
        code = "\n".join(c["source"] for c in json.loads(code)["cells"] if c["cell_type"] == "code")
    _, costs, W, classes = run_script(code, path.parent)
    np.testing.assert_allclose(costs, run.costs, rtol=1e-8)
    np.testing.assert_allclose(W, run.problem.features.report_weights(run.history[-1]), atol=1e-6)
    assert classes == driver.split.class_names


def test_the_script_prints_labeled_weights_for_the_step_on_screen(tmp_path):
    driver = Driver("/?scene=step").seek(7)
    output, *_ = run_script(driver.download("py").decode(), tmp_path)
    printed = re.search(r"step 7: J = (\S+)\n  'pass': 'hours' (\S+), 'bias' (\S+)", output)
    expected = [driver.cost, *driver.runs[0].history[7, 0]]
    assert list(map(float, printed.groups())) == pytest.approx(expected)
    assert "The weights are in the data's units." in output


def test_the_history_has_the_runs_numbers(export_scene):
    path, driver = export_scene("csv")
    history, (run,) = pd.read_csv(path), driver.runs
    np.testing.assert_allclose(history["cost"], run.costs)
    np.testing.assert_allclose(history["b for =1+1"].iloc[-1], run.at(25).bias[2])


@pytest.mark.parametrize("name", ["data", "csv"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_of_an_exported_table_is_a_formula(name, separator):
    rows = "".join(f'{i * 3 % 7}.5,{i * i % 5},"{["=A1", "x;=B1"][i % 2]}"\n' for i in range(8))
    driver = Driver("/data").upload(f'"=2+2","y;@z",+c\n{rows}'.encode()).navigate("descent")
    text = driver.download(name).decode("utf-8-sig")
    cells = [cell for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
    assert "=2+2" in text
    assert [cell for cell in cells if re.match(r"[=@+]|-\D", cell)] == []


def test_users_text_cannot_end_a_tag_in_the_web_page(export_scene):
    assert "<script>alert" not in export_scene("html")[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "scene"), get_built_in_scenes().items())
def test_a_web_page_has_its_question_and_no_control_that_needs_python(name, scene):
    driver = Driver(f"/?scene={name}")
    with use_cache(driver.session.cache):
        responses, _ = build_offline_responses(driver.session.state)
    blocks = list(iterate_blocks(each.root for each in responses))
    markup = "".join(block.html for block in blocks if isinstance(block, Text))
    assert scene.question in strip_markup(markup)
    assert scene.answer in strip_markup(markup)
    assert markup.count("data-operation") == markup.count("AdvanceScene")
    assert not [block for block in blocks if isinstance(block, Control)]


def test_a_link_to_the_lambda_sweep_exports_its_path(tmp_path):
    link = "https://example.edu/lab/regularization?data=xor&degree=2"
    main(["export", link, "-o", str(tmp_path / "p.csv")])
    costs = pd.read_csv(tmp_path / "p.csv").set_index("lambda")["cost"]
    data = datasets.generate_sample("xor")
    assert costs[3.0] == pytest.approx(core.fit(data.X, data.y, 3, 2).cost)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["?lam=-1", "-o", "x.html"], "(lam) must be"),
        (["?data=upload", "-o", "x.html"], "never kept in a link"),
        (["xor", "-o", "x.png"], "made in the app"),
        (["missing.json", "-o", "x.html"], "missing.json"),
        (["--site", "."], "holds other files"),
    ],
)
def test_a_bad_export_writes_nothing(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="2"):
        main(["export", *arguments])
    assert cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
