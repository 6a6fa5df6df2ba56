"""The words of a lesson: its idea, its derivation, its worked examples and its code."""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping

from logit_lab.components.blocks import make_button, make_change, make_text
from logit_lab.components.markup import make_math
from logit_lab.protocol.blocks import Block
from logit_lab.settings.schema import SettingsPatch, ViewSettings


def build_lesson(idea: str, exercise: str) -> Block:
    idea, exercise = (re.sub(" ([−=←]) ", "\u00a0\\1\u00a0", text) for text in (idea, exercise))
    return make_text(
        t'<p>{idea}</p><p class="try"><b>Try this.</b> {exercise}</p>',
        "lesson",
        "lesson",
        part="lesson",
    )


def build_derivation(view: ViewSettings, title: str, *lines: tuple[str, str]) -> Block:
    """Each line is TeX and a remark. It unfolds one line at a time."""
    count = min(view.derivation_length, len(lines))
    label, next_count = ("Next line", count + 1) if count < len(lines) else ("Start over", 1)
    button = make_button(label, make_change(derivation_length=next_count), shortcut="n")
    items = [t"<li>{make_math(tex)}<small>{remark}</small></li>" for tex, remark in lines[:count]]
    return make_text(
        t"<h2>{title}</h2><ol>{items}</ol>{button}", "derivation", "derivation", part="derivation"
    )


def build_examples(patches: Mapping[str, SettingsPatch]) -> Block:
    """A button for each worked example. The keys 1, 2, … press them."""
    buttons = (
        make_button(label, make_change(**patch), shortcut=str(number))
        for number, (label, patch) in enumerate(patches.items(), start=1)
    )
    return make_text(buttons, "row", part="buttons")


def build_source_code(*functions: Callable[..., object]) -> Block:
    code = "\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    return make_text(t'<pre class="scrolls" tabindex="0">{code}</pre>', "grows")
