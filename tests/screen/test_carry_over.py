"""What is on screen is what carries over to other pages, files and links."""

import io

import numpy as np
import openpyxl
import pytest
from driver import Driver

import logit_lab.protocol.operations as ops


def make_rows(first_feature="u", labels="ab"):
    values = ([i * 1.5, i * 7 % 5 + 0.5, labels[i % len(labels)]] for i in range(20))
    return [[first_feature, "v", "kind"], *values]


def make_csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


@pytest.fixture(scope="module")
def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in {"one": make_rows(), "two": make_rows(labels="abc"), "empty": []}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_cross_validated_lam_arrives_with_its_data():
    driver = Driver("/regularization").change(degree=6).click("Pick λ by 5-fold cross-validation")
    chosen = driver.settings
    driver.navigate("descent")
    assert (driver.settings.data, driver.settings.model) == (chosen.data, chosen.model)
    assert chosen.data.source == "moons"


def test_reader_options_stay_with_their_file():
    driver = Driver("/data").upload(make_csv([["a", "b", "c"], ["d", "e", "f"], *make_rows()]))
    assert driver.type_value("Header", "3").split.dataset.features[0] == "u"
    dataset = driver.upload(make_csv(make_rows("age"))).click("Watch it train").split.dataset
    assert (dataset.features[0], len(dataset.y)) == ("age", 20)


def test_positive_class_stays_with_its_sheet(workbook):
    driver = Driver("/data").upload(workbook, "book.xlsx").type_value("Positive class", '["a"]')
    assert driver.split.class_names[1] == "a"
    assert driver.type_value("Sheet", '"two"').split.class_names == ["a", "b", "c"]


def test_empty_sheet_keeps_the_sheet_picker(workbook):
    driver = Driver("/data").upload(workbook, "book.xlsx").type_value("Sheet", '"empty"')
    assert "Your current data is unchanged" in driver.text
    assert len(driver.type_value("Sheet", '"two"').split.class_names) == 3


@pytest.mark.parametrize("changes", [{}, {"lam": 1}])
def test_example_holds_out_no_rows_of_a_later_upload(changes):
    driver = Driver("/evaluate").change(**changes).navigate("data").upload(make_csv(make_rows()))
    assert not driver.navigate("evaluate").split.is_test.any()


@pytest.mark.parametrize("url", ["/digits?view=smoothing", "/regularization"])
def test_sweep_leaves_lam_alone(url):
    assert Driver(url).seek(10_000).navigate("descent").settings.model.lam == 0


def test_step_and_probe_stay_on_their_page():
    driver = Driver("/").seek(40).change(probe="1,2").navigate("boundary")
    assert (driver.settings.view.step, driver.settings.view.probe) == (0, ())
    assert driver.navigate("descent").settings.view.step == 40


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda driver: driver.upload(make_csv(make_rows("other")), "second.csv").click("Undo"),
        lambda driver: driver.upload(b"\0\1\2", "broken.csv"),
        lambda driver: driver.send(ops.OpenScene("xor")).navigate("data").change(source="upload"),
    ],
    ids=["undo", "failed upload", "scene"],
)
def test_data_panel_describes_the_plotted_file(interrupt):
    driver = interrupt(Driver("/data").upload(make_csv(make_rows("age")), "first.csv"))
    assert driver.split.dataset.features[0] == "age"
    assert driver.get_control("Feature 1").value == '"age"'
    assert "second.csv" not in driver.text


def test_scene_with_its_own_upload_is_not_described_as_another_file():
    driver = Driver("/data").upload(make_csv(make_rows("age")), "first.csv").send(ops.AddScene())
    driver.upload(make_csv(make_rows()), "second.csv").send(ops.OpenScene("my0"))
    assert driver.split.dataset.features[0] == "age"
    assert "second.csv" not in driver.text


@pytest.mark.parametrize("changes", [{"source": "moons"}, {"class_count": 4}])
def test_question_leaves_with_its_data(changes):
    driver = Driver("/?scene=batches")
    assert "Can the cost go up?" in driver.text
    assert "Can the cost go up?" not in driver.change(**changes).text


def test_link_gives_the_same_run_and_then_adapts_alike():
    sender = Driver("/")
    recipient = Driver(sender.get_share_link())
    assert np.array_equal(recipient.runs[0].costs, sender.runs[0].costs)
    for driver in (sender, recipient):
        assert "Converges." in driver.change(lam=400).text
    assert np.array_equal(recipient.runs[0].costs, sender.runs[0].costs)


def test_link_keeps_a_typed_rate():
    recipient = Driver(Driver("/").change(learning_rate=0.37).get_share_link())
    assert recipient.change(lam=400).runs[0].learning_rate == 0.37


def test_saved_scene_keeps_its_zoom():
    content = Driver("/").change(zoom="-1,1,-2,2").download("json")
    driver = Driver("/scenes").upload(content, "scene.json", ops.OpenSceneFile)
    assert driver.get_plot().zoom == (-1, 1, -2, 2)


def test_lam_from_a_typed_link_arrives_with_its_data():
    driver = Driver("/regularization?lam=3")
    expected = driver.settings.data, driver.settings.model
    assert (driver.navigate("descent").settings.data, driver.settings.model) == expected


def test_question_leaves_with_a_new_sample():
    assert Driver("/?scene=xor").change(seed=5).settings.view.scene == ""
