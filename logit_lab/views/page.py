"""What a page declares, and what it returns."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from logit_lab.analysis.comparison import Comparison
from logit_lab.analysis.files import SourceFile
from logit_lab.components.blocks import OptionalBlock
from logit_lab.components.controls import make_radios
from logit_lab.components.markup import Content
from logit_lab.components.parts import add_dependent_parts, remove_parts, tag_part
from logit_lab.datasets.dataset import Dataset
from logit_lab.protocol.base import SeriesLike
from logit_lab.protocol.blocks import Block
from logit_lab.protocol.messages import Timeline
from logit_lab.protocol.operations import Gesture
from logit_lab.settings.overrides import PageScope
from logit_lab.settings.scenes import Scene
from logit_lab.settings.schema import Settings, SettingsPatch, ViewSettings


@dataclass(frozen=True, eq=False)
class View:
    """A screen, by its areas."""

    main: Sequence[OptionalBlock]
    side: Sequence[OptionalBlock]
    top: OptionalBlock = None
    controls: Sequence[OptionalBlock] = ()
    footer: OptionalBlock = None
    layout: str = ""  # CSS classes
    timeline: Timeline | None = None
    cost: SeriesLike | None = None
    summary: Content = None  # the current numbers in a line, for phones and exported pictures


@dataclass(frozen=True)
class Workspace:
    """The visitor's work that is not a setting."""

    source: SourceFile | None = None  # the file that the upload was read from
    is_edited: bool = False  # whether the upload has changed since
    file_dataset: Dataset | None = None  # the upload as it was read from `source`
    rejected_source: SourceFile | None = None  # a file that could not be read
    scenes: tuple[Scene, ...] = ()
    edited_stage: tuple[str, int] | None = None  # the id of one of `scenes`, and a stage's index
    comparison: Comparison | None = None  # from a notebook
    solved: frozenset[str] = frozenset()  # challenges, as "scene name:stage index"


@dataclass(frozen=True)
class PageContext:
    workspace: Workspace
    build_gallery: Callable[[], list[Block]] = list
    built_in_scenes: Iterable[Scene] = ()
    privacy_note: str = ""  # where the host keeps an upload


@dataclass(frozen=True)
class ExportFormat:
    title: str
    build: Callable[[Settings], bytes]


type GestureHandler = Callable[[Settings, Gesture], SettingsPatch]
type Tabs = Mapping[str, tuple[str, Callable[[Settings], View]]]  # title and builder, by name


@dataclass(frozen=True, kw_only=True)
class Page(PageScope):
    title: str
    build: Callable[[Settings, PageContext], View]
    tabs: Collection[str] = ()
    gestures: Mapping[str, GestureHandler] = field(default_factory=dict)
    actions: Mapping[str, Callable[[Settings], SettingsPatch]] = field(default_factory=dict)
    exports: Mapping[str, ExportFormat] = field(default_factory=dict)  # by file suffix
    resolve: Callable[[Settings], SettingsPatch] = lambda _: {}  # its automatic values, for a link
    is_lesson: bool = True  # lessons are numbered in the navigation
    can_be_scene: bool = True


def follow_pointer(handle: Callable[[Settings, float, float], SettingsPatch]) -> GestureHandler:
    """Make a handler that needs only the pointer's current position, in the plot's units."""
    return lambda settings, gesture: handle(settings, *gesture.path[-1])


def build_tab_bar(view: ViewSettings, titles: Mapping[str, str]) -> tuple[str, Block]:
    """Return the active tab, and the control that switches between tabs."""
    active_tab = view.active_tab if view.active_tab in titles else next(iter(titles))
    return active_tab, tag_part("tabs", make_radios("active_tab", active_tab, titles))


def make_tabbed_builder(tabs: Tabs) -> Callable[[Settings, PageContext], View]:
    """A tab's own top bar, if it has one, goes above its main picture."""

    def build_tabbed_view(settings: Settings, _: PageContext) -> View:
        active_tab, tab_bar = build_tab_bar(
            settings.view, {n: title for n, (title, _) in tabs.items()}
        )
        view = tabs[active_tab][1](settings)
        return replace(
            view, top=tab_bar, main=[view.top, *view.main], layout=f"tabbed {view.layout}"
        )

    return build_tabbed_view


def hide_parts(view: View, names: Collection[str]) -> View:
    if not names:
        return view
    names = add_dependent_parts(names)
    controls, main, side = (
        [remove_parts(block, names) for block in area]
        for area in (view.controls, view.main, view.side)
    )
    top, footer = remove_parts(view.top, names), remove_parts(view.footer, names)
    return replace(view, controls=controls, main=main, side=side, top=top, footer=footer)


def iterate_blocks(blocks: Iterable[OptionalBlock]) -> Iterator[Block]:
    """Yield every block, at any depth."""
    for block in filter(None, blocks):
        yield block
        yield from iterate_blocks(getattr(block, "children", ()))
