"""Precomputes each page's default view and each scene's first stage.

It runs on the site's own copy of the app, whose gallery has the lecture.
"""

import json
import sys
from pathlib import Path

from logit_lab.hosts.pyodide.bridge import create_session
from logit_lab.protocol.messages import Request, encode_message
from logit_lab.publishing.runtime import compress_asset
from logit_lab.session.gallery import get_built_in_scenes
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.views.registry import PAGES

PREVIEW_SESSION_ID = "preview"


def write_previews(directory: Path) -> dict[str, object]:
    """Return the `PreviewIndex` of hosts/pyodide/previews.js."""
    by_address: dict[str, str] = {}
    transitions: dict[str, dict[str, str]] = {}

    def write_preview(name: str, address: str) -> None:
        session = create_session(f"/{address}")
        session.session_id = PREVIEW_SESSION_ID
        response = session.handle_message(Request())
        if response.awaits_restore or session.notices:
            raise SystemExit(
                f"Error: {name} cannot be shown in a browser. {' '.join(session.notices)}"
            )
        compress_asset(encode_message(response), directory / name)
        by_address[address] = by_address[response.address] = name

    scene_transitions = {}
    for scene in get_built_in_scenes():
        for suffix, query in (("", ""), ("-present", "&present=1")):
            write_preview(name := f"scene-{scene}{suffix}", f"?scene={scene}{query}")
            scene_transitions[f"scene {scene}{suffix.replace('-', ' ')}"] = name
            transitions[name] = {}
    scene_transitions["scene  present"] = f"scene-{next(iter(get_built_in_scenes()))}-present"
    for slug in PAGES:
        write_preview(slug, "" if slug == HOME_PAGE else f"{slug}/")
        transitions[slug] = {f"page {each}": each for each in PAGES}
    transitions["scenes"] |= scene_transitions
    return {"byAddress": by_address, "transitions": transitions}


if __name__ == "__main__":
    print(json.dumps(write_previews(Path(sys.argv[1]))))
