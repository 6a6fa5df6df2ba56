"""The manual's examples run, and its names, keys and links are real."""

import doctest
import pkgutil
import re
import shlex
import subprocess
import sys

import pytest

from harness.server import ROOT
from logit_lab.cli.main import main
from logit_lab.settings.scenes import decode_scenes
from logit_lab.settings.schema import NAMES_BY_LINK_KEY
from logit_lab.views.registry import SCENE_PAGE_SLUGS

DOCUMENTS = {
    path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}
ALL_TEXT = "\n".join(DOCUMENTS.values())


def find_examples(language):
    examples = re.findall(rf"```{language}\n(.*?)```", ALL_TEXT, re.DOTALL)
    assert examples
    return examples


def test_the_python_sessions_print_what_they_show():
    results = [doctest.testfile(str(path), False, encoding="utf-8") for path in DOCUMENTS]
    failed, tried = map(sum, zip(*results, strict=True))
    assert (failed, tried) == (0, ALL_TEXT.count("\n>>> "))


@pytest.mark.parametrize(
    "code", find_examples("python"), ids=lambda code: re.search(r"def (\w+)", code)[1]
)
def test_the_extensions_work(code):
    assert "\nassert " in code
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize("session", find_examples("console"), ids=lambda text: text.split()[2])
def test_the_commands_print_what_they_show(session, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for command, expected_output in re.findall(
        r"^\$ logit-lab (.*)\n((?:[^$].*\n|\n)*)", session, re.MULTILINE
    ):
        main(shlex.split(command.replace("logit_lab/", f"{ROOT.as_posix()}/logit_lab/")))
        assert capsys.readouterr().out.split() == expected_output.split()


def test_the_example_scene_opens():
    (scene,), notices = decode_scenes(find_examples("json")[0].encode(), SCENE_PAGE_SLUGS)
    assert (notices, len(scene.patch["upload"].y)) == ([], 4)


def test_every_function_and_file_that_is_named_exists():
    assert all(map(pkgutil.resolve_name, re.findall(r"`(core(?:\.\w+)+)`", ALL_TEXT)))
    paths = re.findall(r"`((?:core|logit_lab|tests|scripts|harness)/[a-z_/.]*)`", ALL_TEXT)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_key_of_a_link_is_listed():
    assert [
        key for key in NAMES_BY_LINK_KEY if f"`{key}`" not in DOCUMENTS[ROOT / "docs/sharing.md"]
    ] == []


def test_every_link_between_pages_leads_somewhere():
    for page, text in DOCUMENTS.items():
        for file, heading in re.findall(r"\]\(([^)#:]+)#?([^):]*)\)", text):
            target = (page.parent / file).resolve()
            assert target.exists()
            titles = re.findall("^#+ (.*)", DOCUMENTS.get(target, ""), re.MULTILINE)
            assert heading in ["", *(t.lower().replace("`", "").replace(" ", "-") for t in titles)]
