"""Drives a `Session` as the frontend does, and reads its responses as text."""

import html
import re

import msgspec
import numpy as np

import logit_lab.protocol.operations as ops
from logit_lab.analysis.cache import use_cache
from logit_lab.analysis.splits import load_split
from logit_lab.analysis.training import compute_pinned_runs, compute_run
from logit_lab.components.numbers import apply_precision
from logit_lab.protocol.base import Frames
from logit_lab.protocol.blocks import Control, Plot, Text
from logit_lab.protocol.messages import NumberedOperation, Request, decode_request, encode_message
from logit_lab.session.session import Session
from logit_lab.views.page import iterate_blocks

OPERATION_ELEMENT = re.compile(
    r'<(\w+)([^>]*?data-operation="([^"]*)"[^>]*)>(?=(.*?)(?:</\1>|$))', re.S
)


def get_frame_value(series, frame_index):
    return np.ravel(series.values[frame_index] if isinstance(series, Frames) else series)[0]


def strip_markup(markup):
    markup = re.sub(r'<span data-tex="([^"]*)">', r"\1", markup)
    return " ".join(
        html.unescape(
            re.sub("<[^>]*>", "", re.sub("</(p|t[dhr]|div|li|h.|button)>", " ", markup))
        ).split()
    )


def fill_slots(block, frame_index):
    """Return the markup of a `Text` as it stands at one frame."""
    slots = iter(block.slots)

    def fill_slot(match):
        slot = next(slots)
        value = get_frame_value(slot.values, frame_index)
        if slot.texts is not None:
            return match[0] + html.escape(slot.texts[int(value)])
        if slot.precisions is None:
            return match[0]
        return match[0] + apply_precision(value, get_frame_value(slot.precisions, frame_index))

    return re.sub("<[^>]* data-slot[^>]*>", fill_slot, block.html)


def decode_operation(text):
    return msgspec.json.decode(html.unescape(text), type=ops.Operation)


def make_chunk(key, content):
    return ops.SendChunk(key, 0, np.frombuffer(content, np.uint8))


class Driver:
    def __init__(self, url="/", host=None):
        self.session = Session(url, host)
        self.response = self.session.handle_message(Request())
        self.operation_count = 0

    def send(self, *operations):
        """Send the operations in one request, as after a delay of the network."""
        numbered = [
            NumberedOperation(self.operation_count + i, self.response.page, operation)
            for i, operation in enumerate(operations, start=1)
        ]
        self.operation_count += len(numbered)
        request = Request(self.response.session_id, self.response.acknowledged, numbered)
        self.response = self.session.handle_message(decode_request(encode_message(request)))
        return self

    def change(self, **values):
        """Set each setting, by its field name, from its text form."""
        return self.send(*(ops.ChangeSetting(name, value=str(v)) for name, v in values.items()))

    def type_value(self, label, text):
        return self.send(msgspec.structs.replace(self.get_control(label).operation, value=text))

    def navigate(self, page):
        return self.send(ops.Navigate(page))

    def seek(self, value):
        return self.send(ops.Seek(self.response.timeline.name, value))

    def click(self, label):
        return self.send(next(each for name, each in self.list_buttons() if name == label))

    def upload(self, content, name="table.csv", operation_class=ops.OpenTable):
        key = f"file{self.operation_count}"
        return self.send(make_chunk(key, content), operation_class(key, name))

    def download(self, suffix):
        return self.send(ops.Download(suffix)).response.downloads[-1].content.tobytes()

    def get_share_link(self):
        dialog = self.send(ops.ShowDialog("share")).markup
        self.send(ops.ShowDialog())
        return html.unescape(re.search("<textarea[^>]*>(.*)</textarea>", dialog)[1])

    def list_blocks(self, block_class=object):
        return [b for b in iterate_blocks([self.response.root]) if isinstance(b, block_class)]

    def list_buttons(self):
        """Return the accessible name and the operation of everything that can be clicked."""
        captions = "".join(control.caption_html for control in self.list_blocks(Control))
        return [
            (
                html.unescape(label[1])
                if (label := re.search('aria-label="(.*?)"', attributes))
                else strip_markup(content),
                decode_operation(operation),
            )
            for _, attributes, operation, content in OPERATION_ELEMENT.findall(
                self.markup + captions
            )
            if " disabled" not in attributes
        ]

    def get_control(self, label):
        return next(control for control in self.list_blocks(Control) if control.name == label)

    def get_plot(self, name="data"):
        return next(plot for plot in self.list_blocks(Plot) if plot.id == name)

    @property
    def frame_index(self):
        return self.response.timeline.get_frame_index() if self.response.timeline else 0

    def get_markup(self, block):
        first, end = block.frame_range or (0, np.inf)
        return fill_slots(block, self.frame_index) if first <= self.frame_index < end else ""

    @property
    def markup(self):
        """With a run's status even before the player has reached it."""
        return " ".join(fill_slots(block, self.frame_index) for block in self.list_blocks(Text))

    @property
    def text(self):
        return strip_markup(self.markup)

    @property
    def cost(self):
        cost = self.response.cost
        return None if cost is None else float(get_frame_value(cost, self.frame_index))

    @property
    def notices(self):
        return self.session.notices

    @property
    def settings(self):
        return self.session.state.settings

    @property
    def split(self):
        with use_cache(self.session.cache):
            return load_split(self.settings.data)

    @property
    def runs(self):
        """The descent page's run, and then the pinned ones."""
        settings = self.settings
        with use_cache(self.session.cache):
            current = compute_run(self.split, settings.model, settings.training)
            pinned = compute_pinned_runs(current, settings.view.pinned_runs)
        return [each.run for each in (current, *pinned)]
