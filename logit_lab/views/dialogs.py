"""The dialogs that work on any page."""

from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from logit_lab.components.blocks import (
    make_box,
    make_button,
    make_dialog,
    make_local_button,
    make_text,
)
from logit_lab.components.controls import make_text_input
from logit_lab.components.markup import Content
from logit_lab.datasets.serialization import MAX_LINK_ROWS
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.operations import AddScene, DeleteWork, Download
from logit_lab.settings.scenes import TEXT_FIELDS, Scene
from logit_lab.settings.schema import DataSettings

MAX_QR_LENGTH = 500


def build_share_dialog(url: str, data: DataSettings, scene: Scene, own_scene_count: int) -> Block:
    """`scene` is the current page, as it would be saved."""
    advice = "To pass it on, save a scene file."
    about: Content = "This link restores the page, every setting, the pinned runs and the step."
    if data.source == "upload":
        about = t"<b>Your upload is not in this link</b>, and never will be. {advice}"
    elif data.source == "drawn" and data.drawing and len(data.drawing.y) > MAX_LINK_ROWS:
        about = (
            t"<b>The drawing is not in this link</b>: the limit is {MAX_LINK_ROWS} points. {advice}"
        )
    if urlsplit(url).hostname in ("localhost", "127.0.0.1"):
        about = (
            t"{about} It opens <b>only on this computer</b>: send others a scene file, "
            t"or a web page."
        )
    qr_code = t'<p class="quiet">No QR code, as the link is over {MAX_QR_LENGTH} characters.</p>'
    if len(url) <= MAX_QR_LENGTH:
        import segno  # here, as Pyodide's Python has no lazy imports

        image = segno.make_qr(url, error="L").svg_data_uri(light="white", scale=4)
        qr_code = t'<img class="qr" alt="The link as a QR code" src="{image}">'
    link = t'<textarea readonly rows="7" aria-label="Link">{url}</textarea>'
    buttons = [
        make_button("Save scene file", Download("json")),
        make_button("Add to my scenes", AddScene()),
        t'<span class="quiet" role="status">{own_scene_count} in my scenes</span>',
    ]
    copy = make_local_button("Copy link", "copy", "primary")
    return make_dialog(
        "Share",
        make_box("pair", make_text(t"<p>{about}</p>{link}{copy}", "stack"), make_text(qr_code)),
        make_box(
            "pair wide", *(make_text_input(name, getattr(scene, name)) for name in TEXT_FIELDS)
        ),
        make_text(buttons, "row"),
    )


def build_export_dialog(formats: Mapping[str, str], is_animated: bool) -> Block:
    """`formats` has the title of each file suffix that Python writes."""

    def build_group(title: str, buttons: Iterable[Content]) -> Block:
        return make_text(t'<p class="quiet">{title}</p><div class="row">{buttons}</div>')

    def make_media_buttons(*suffixes: str) -> list[Content]:
        return [make_local_button(suffix.upper(), suffix) for suffix in suffixes]

    return make_dialog(
        "Export",
        build_group("This frame, for a slide", make_media_buttons("png", "svg")),
        build_group("The whole animation", make_media_buttons("gif", "mp4"))
        if is_animated
        else None,
        build_group(
            "Files that work with no server and no network",
            [make_button(title, Download(suffix)) for suffix, title in formats.items()],
        ),
        make_text(t'<progress hidden aria-label="Exporting"></progress><p role="alert"></p>'),
    )


def build_delete_dialog() -> Block:
    text = (
        "This browser keeps your upload, your drawing and My scenes. "
        "Deleting them cannot be undone."
    )
    return make_dialog(
        "Delete stored work",
        make_text(text),
        make_text(make_button("Delete", DeleteWork(), "primary"), "row"),
    )
