"""What must hold between the frontend's files and the sources that they are generated from."""

import re
import subprocess
from graphlib import TopologicalSorter

import pytest

from harness.server import ROOT
from logit_lab.assets import FRONTEND_DIRECTORY
from logit_lab.components.markup import Markup, render_html
from scripts.generate_protocol import generate_protocol

SOURCES = {path.name: path.read_text(encoding="utf-8") for path in FRONTEND_DIRECTORY.glob("*.*")}


def test_the_jsdoc_types_are_those_of_the_protocol():
    assert SOURCES["protocol.js"] == generate_protocol()


def test_the_vendored_files_are_built_from_the_locked_packages(tmp_path):
    subprocess.run(["node", "scripts/vendor.js", tmp_path], cwd=ROOT, check=True)
    expected, actual = (
        {path.name: hash(path.read_bytes()) for path in directory.iterdir()}
        for directory in (tmp_path, FRONTEND_DIRECTORY / "vendor")
    )
    assert actual == expected


def test_the_modules_have_no_import_cycle():
    imports = {name: re.findall(r'"\./([\w-]+\.js)"', text) for name, text in SOURCES.items()}
    imports["player.js"].remove("media.js")
    order = list(TopologicalSorter(imports).static_order())  # it raises on a cycle
    assert order.index("dom.js") < order.index("blocks.js") < order.index("player.js")


def test_the_frontend_knows_no_host_no_private_api_and_no_global_state():
    pattern = r"(?i:streamlit)|--st-|testid=.?st|_fullLayout|\b(window|globalThis)\.\w+ ="
    assert [name for name, text in SOURCES.items() if re.search(pattern, text)] == []


def test_only_a_templates_literal_parts_are_markup():
    text = '<b onclick="x">\x07'
    inner = render_html(t"<i>{text}</i>")
    html = render_html(t'<p title="{text}">{[inner, 1.5]}{2:.2f}</p>').html
    assert re.findall("<[^ >]*", html) == ["<p", "<i", "</i", "</p"]
    assert (html.count('"'), "\x07" in html, html[-11:]) == (2, False, "1.52.00</p>")
    with pytest.raises(TypeError, match="only by render_html"):
        Markup(None, text, [])
    with pytest.raises(TypeError, match="f-string"):
        f"{inner}"
