"""Pictures, videos and web pages. Each is left in the test's `tmp_path`, to be looked at."""

import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from logit_lab.session.gallery import get_built_in_scenes

READ_VIDEO_PIXELS = """async (base64) => {
  const video = document.createElement("video");
  video.src = URL.createObjectURL(new Blob([Uint8Array.fromBase64(base64)], { type: "video/mp4" }));
  await new Promise((resolve) => { video.onloadeddata = resolve; });
  const context = new OffscreenCanvas(1280, 720).getContext("2d");
  const pixels = [];
  for (const seconds of [0.01, 5]) {
    video.currentTime = seconds;
    await new Promise((resolve) => { video.onseeked = resolve; });
    context.drawImage(video, 0, 0);
    pixels.push([...context.getImageData(133, 227, 1, 1).data]);
  }
  return pixels;
}"""


@pytest.fixture
def export_file(app_page, tmp_path):
    def export_file(suffix):
        content = app_page.download_file(suffix.upper())
        (tmp_path / f"export.{suffix}").write_bytes(content)
        return content

    return export_file


def read_svg_text(content):
    return " ".join(
        "".join(node.itertext()) for node in ElementTree.fromstring(content).findall(".//{*}text")
    )


def read_end_frames(content):
    gif = Image.open(io.BytesIO(content))
    first = np.array(gif.convert("RGB"))
    gif.seek(gif.n_frames - 1)
    return first, np.array(gif.convert("RGB"))


def is_pale_blue(pixel):
    return 140 < pixel[0] < 195 < pixel[2]


@pytest.mark.parametrize(
    ("scene", "expected_text"),
    [("jacobian", "0.225"), ("onehot", "one-hot"), ("imbalance", "Recall"), ("step", "0.6931")],
)
def test_a_scenes_picture_has_its_question_and_numbers(app_page, export_file, scene, expected_text):
    index = {"jacobian": 2, "step": 0}.get(scene, 1)
    app_page.open_path(f"?scene={scene}&stage={index}").click_button("Export")
    assert Image.open(io.BytesIO(export_file("png"))).size == (1920, 1080)
    text = read_svg_text(export_file("svg"))
    assert get_built_in_scenes()[scene].stages[index].text in text
    assert expected_text in text


def test_videos_show_the_field_changing(app_page, export_file):
    app_page.open_path().click_button("Export")
    assert [is_pale_blue(frame[170, 100]) for frame in read_end_frames(export_file("gif"))] == [
        False,
        True,
    ]
    pixels = app_page.page.evaluate(
        READ_VIDEO_PIXELS, base64.b64encode(export_file("mp4")).decode()
    )
    assert list(map(is_pale_blue, pixels)) == [False, True]


def test_every_frame_of_a_slow_export_has_its_own_table(app_page, export_file):
    app_page.open_path("?classes=3&degree=2&steps=12&lr=0.5").click_button("Export")
    app_page.page.evaluate("""() => {
      window.requestAnimationFrame = (callback) => setTimeout(callback, 30);
      window.pictures = [];
      const { getImageData } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.getImageData = function (...area) {
        const readText = (selector) => [...document.querySelectorAll(selector)].at(-1).textContent;
        pictures.push([readText(".tiles"), readText(".side table")]);
        return getImageData.apply(this, area);
      };
    }""")
    export_file("gif")
    costs, tables = map(set, zip(*app_page.page.evaluate("pictures"), strict=True))
    assert len(tables) == len(costs) == 13


def test_the_3d_gif_moves_the_marker(app_page, export_file):
    app_page.open_path("?data=hours&view=3d&steps=1&lr=0.1").click_button("Export")
    first, last = read_end_frames(export_file("gif"))
    difference = np.abs(first.astype(int) - last).max(axis=2)[150:450, 600:]
    assert (difference > 60).sum() > 20


def test_a_control_character_in_a_label_is_exported(app_page, export_file, csv_content):
    content = csv_content.replace(b",a\n", b",al\x01pha<&\n").replace(b"width", b"wi\x08dth")
    app_page.open_path("data").upload_file("a\x02.csv", content).follow_link(
        "Descent"
    ).click_button("Export")
    assert Image.open(io.BytesIO(export_file("png"))).size == (1920, 1080)
    assert "pha<&" in read_svg_text(export_file("svg"))


def test_png_export_recovers_from_a_failed_load_of_plotly(app_page, export_file):
    app_page.page.route("**/plotly.min.js", lambda route: route.abort())
    assert "axes could not be loaded" in app_page.open_path("?step=300").text
    assert "The export failed" in app_page.click_button("Export").click_button("PNG").text
    app_page.page.unroute("**/plotly.min.js")
    assert is_pale_blue(Image.open(io.BytesIO(export_file("png"))).getpixel((200, 340)))
    assert "could not be loaded" not in app_page.wait_until_idle().text
    expect(app_page.get_plot().locator(".legend")).to_be_attached()
    app_page.discard_errors("ERR_FAILED")


@pytest.mark.parametrize("scene", ["step", "slope"])
def test_the_web_page_has_its_question_and_no_dead_control(
    app_page, create_app_page, tmp_path, scene
):
    content = app_page.open_path(f"?scene={scene}").click_button("Export").download_file("Web page")
    (tmp_path / "run.html").write_bytes(content)
    offline = create_app_page(tmp_path.as_uri(), offline=True).open_path("run.html")
    assert get_built_in_scenes()[scene].question in offline.text
    assert get_built_in_scenes()[scene].answer in offline.click_button("Answer").text
    controls = "[data-operation]:not([data-operation*=AdvanceScene]):visible, .control:visible"
    expect(offline.page.locator(controls)).to_have_count(0)
    expect(offline.page.locator(".xtick text").first).to_be_visible()


def test_the_web_page_plays_and_probes_offline(app_page, create_app_page, tmp_path, csv_content):
    app_page.open_path("data?steps=40").upload_file(
        "t.csv", csv_content.replace(b",a\n", b",</script>\n")
    )
    app_page.follow_link("Descent").type_value("Run length", 40).get_slider("Step").fill("12")
    (tmp_path / "run.html").write_bytes(app_page.click_button("Export").download_file("Web page"))
    offline = create_app_page(tmp_path.as_uri(), offline=True).open_path("run.html")
    assert (offline.step, offline.cost) == (12, app_page.cost)
    offline.page.mouse.move(*offline.find_pixel((2, 2)))
    assert sum(offline.get_probabilities()) == pytest.approx(1)
    assert "</script>" in offline.text
    offline.get_button("Play").click()
    expect(offline.player).to_have_attribute("data-step", "40")
    assert not [url for url in offline.requests if url.startswith("http")]


def test_a_slide_has_every_weight_and_no_prompt(app_page, export_file):
    app_page.open_path("?data=moons&degree=3&steps=60&step=30").click_button("Export")
    svg = ElementTree.fromstring(content := export_file("svg"))
    assert "to train" in app_page.text
    assert "to train" not in read_svg_text(content)
    last_row = next(node for node in svg.findall(".//{*}text") if node.text == "x₂³")
    assert float(last_row.get("y")) < float(svg.get("viewBox").split()[3]) - 8
    export_file("png")
