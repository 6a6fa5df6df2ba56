"""The gallery, and the visitor's own list of scenes."""

from collections.abc import Collection, Iterable, Sequence

from logit_lab.components.blocks import make_box, make_button, make_text
from logit_lab.components.markup import Content
from logit_lab.figures.thumbnails import build_plot_thumbnail
from logit_lab.formatting import truncate_text
from logit_lab.limits import MAX_FILE_BYTES
from logit_lab.protocol.blocks import Block, FileInput, Plot
from logit_lab.protocol.operations import (
    AddScene,
    Download,
    MoveScene,
    OpenScene,
    OpenSceneFile,
    RemoveScene,
)
from logit_lab.settings.scenes import Scene
from logit_lab.settings.schema import Settings
from logit_lab.views.page import Page, PageContext, View, iterate_blocks

HINT = "Press + on a scene, or Stages on any page. This browser keeps the list."


def build_view_thumbnail(view: View, name: str) -> Plot | None:
    plots = (block for block in iterate_blocks([*view.main, *view.side]) if isinstance(block, Plot))
    plot = next((each for each in plots if "xaxis" in each.figure["layout"]), None)
    return plot and build_plot_thumbnail(
        plot, name, view.timeline.get_frame_index() if view.timeline else 0
    )


def build_scene_card(scene: Scene, view: View) -> Block:
    buttons = [
        make_button(scene.title, OpenScene(scene.id), "plain cover"),
        make_button("+", AddScene(scene.id), "plain", name=f"Add {scene.title} to my scenes"),
    ]
    return make_box("card", build_view_thumbnail(view, scene.id), make_text(buttons, "title"))


def _render_own_scenes(scenes: Sequence[Scene]) -> Content:
    rows = []
    for index, scene in enumerate(scenes):
        title = truncate_text(scene.title or f"Scene {index + 1}", 60)
        buttons = [
            make_button(title, OpenScene(f"my{index}"), "plain"),
            make_button(
                "↑",
                MoveScene(scene.id, -1),
                "plain",
                name=f"Earlier: {title}",
                is_enabled=index > 0,
            ),
            make_button(
                "↓",
                MoveScene(scene.id, 1),
                "plain",
                name=f"Later: {title}",
                is_enabled=index < len(scenes) - 1,
            ),
            make_button("✕", RemoveScene(scene.id), "plain", name=f"Remove: {title}"),
        ]
        rows.append(t"<li><div>{buttons}</div></li>")
    return t"<ol>{rows}</ol>"


def _build_challenges(scenes: Iterable[Scene], solved: Collection[str]) -> Block:
    challenges = [
        (scene, i) for scene in scenes for i, stage in enumerate(scene.stages) if stage.goal
    ]
    marks = [f"{scene.id}:{i}" in solved for scene, i in challenges]
    buttons = [
        make_button(
            title := scene.title + " ✓" * is_solved,
            OpenScene(scene.id, stage=i),
            "plain",
            name=f"Challenge: {title}",
        )
        for (scene, i), is_solved in zip(challenges, marks, strict=True)
    ]
    items = [t"<li>{button}</li>" for button in buttons]
    return make_text(
        t"<h2>Challenges <small>{sum(marks)} of {len(marks)} solved</small></h2><ol>{items}</ol>",
        "challenges",
    )


def build_view(_: Settings, context: PageContext) -> View:
    scenes = context.workspace.scenes
    first_name = next(iter(context.built_in_scenes)).id if scenes else ""
    buttons = [
        make_button("Present my scenes", OpenScene("", present=True), "primary") if scenes else "",
        make_button(
            "Present the lectures", OpenScene(first_name, present=True), "" if scenes else "primary"
        ),
        make_button("Study on your own", OpenScene(first_name)),
    ]
    return View(
        top=make_text(
            t"<h1>Scenes</h1><span>Each sets up a question, and answers it in the "
            t"picture.</span>{buttons}",
            "row loose",
        ),
        main=context.build_gallery(),
        side=[
            make_text(t"<h2>My scenes</h2>"),
            make_text(_render_own_scenes(scenes), "own", "own") if scenes else None,
            make_text(HINT, "quiet", "hint"),
            make_text(make_button("Save my scenes", Download("scenes")), "row", "save")
            if scenes
            else None,
            FileInput("Open a scene file", OpenSceneFile(), MAX_FILE_BYTES),
            _build_challenges(context.built_in_scenes, context.workspace.solved),
        ],
        layout="gallery",
    )


PAGE = Page("scenes", title="Scenes", build=build_view, is_lesson=False, can_be_scene=False)
