"""`logit-lab export`: a link or a scene as a file, or scenes as a static site."""

from argparse import Namespace
from pathlib import Path

from logit_lab.analysis.cache import ResultCache, use_cache
from logit_lab.cli.files import check_replaceable, write_atomically
from logit_lab.formatting import quote_text
from logit_lab.homework.assignment import build_assignment
from logit_lab.limits import MAX_FILE_BYTES, InputError
from logit_lab.publishing.site import write_site
from logit_lab.session.arrival import create_state_from_url
from logit_lab.session.downloads import export_page
from logit_lab.session.gallery import get_built_in_scenes
from logit_lab.session.lecture import OWN_SCENE_PREFIX
from logit_lab.session.state import State
from logit_lab.settings.scenes import Scene, decode_scenes
from logit_lab.views.page import Workspace
from logit_lab.views.registry import SCENE_PAGE_SLUGS


def run_export(arguments: Namespace) -> None:
    with use_cache(ResultCache()):
        if arguments.site:
            scenes = load_scenes(arguments.source) if arguments.source else []
            return write_site(scenes, arguments.site, arguments.force)
        if not (arguments.source and (arguments.output or arguments.assignment)):
            raise InputError(
                "Give a link or a scene with -o FILE or --assignment DIRECTORY, "
                "or else --site DIRECTORY."
            )
        if arguments.output:
            check_replaceable(arguments.output, arguments.force)
        scene, *others = load_scenes(arguments.source)
        if others:
            raise InputError(
                f"The file holds {len(others) + 1} scenes. Export them all with --site DIRECTORY."
            )
        # The scene's own settings, with nothing hidden.
        position = (
            {"scene": f"{OWN_SCENE_PREFIX}0", "hidden_parts": ()}
            if scene.title or scene.question
            else {}
        )
        state = State(scene.page, workspace=Workspace(scenes=(scene,))).merge(
            {**scene.patch, **position}
        )
        if arguments.output:
            return write_atomically(
                arguments.output, export_page(state, arguments.output.suffix.lower()[1:])
            )
        files = {
            arguments.assignment / name: content
            for name, content in build_assignment(state.settings).items()
        }
        for path in files:
            check_replaceable(path, arguments.force)
        arguments.assignment.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            write_atomically(path, content)


def load_scenes(source: str) -> list[Scene]:
    """`source` is a built-in scene's name, a link or a file's path."""
    if scene := get_built_in_scenes().get(source):
        return [scene]
    if "?" in source or "://" in source:
        state, notices = create_state_from_url(source, {}, Workspace())
        scenes = [Scene(state.page_slug, state.overrides.get_patch(state.page))]
    elif not Path(source).exists():
        raise InputError(
            f"{quote_text(source)} is not a file, a link or a built-in scene. "
            f"The scenes are: {', '.join(get_built_in_scenes())}."
        )
    else:
        with Path(source).open("rb") as file:
            scenes, notices = decode_scenes(file.read(MAX_FILE_BYTES + 1), SCENE_PAGE_SLUGS)
    if notices:  # a file made from other settings than those asked for would mislead
        raise InputError(" ".join(notices[:3]).replace("was ignored", "cannot be used"))
    return scenes
