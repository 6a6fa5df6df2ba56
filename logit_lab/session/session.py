"""The request cycle: apply the browser's operations, and answer with what it is to show."""

import secrets
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

import logit_lab.protocol.operations as ops
from core.progress import ProgressCallback, use_progress_callback
from logit_lab.analysis.cache import ResultCache, use_cache
from logit_lab.analysis.goals import evaluate_goal
from logit_lab.analysis.resources import ResourceLimits, use_limits
from logit_lab.analysis.splits import TooFewClassesError, load_split
from logit_lab.assets import read_installed_asset
from logit_lab.components.blocks import OptionalBlock, make_text
from logit_lab.exports.tables import export_dataset
from logit_lab.limits import InputError, LimitExceededError
from logit_lab.protocol.base import make_series
from logit_lab.protocol.messages import (
    FileDownload,
    NumberedOperation,
    Progress,
    Request,
    Response,
    StageChange,
)
from logit_lab.protocol.operations import Operation
from logit_lab.session.arrival import create_state_from_url, get_base_url, needs_stored_work
from logit_lab.session.downloads import export_page
from logit_lab.session.lecture import get_open_scene, get_open_stage, get_playlist, open_scene
from logit_lab.session.memory import SESSION_OVERHEAD_BYTES, MemoryBudget, measure_memory
from logit_lab.session.operations import apply_operation
from logit_lab.session.rendering import (
    build_dialog,
    build_fallback_view,
    build_page_view,
    build_presenter,
    build_root,
    list_fallback_states,
)
from logit_lab.session.state import History, State
from logit_lab.session.stored_work import WorkStore
from logit_lab.settings.links import format_query
from logit_lab.settings.scenes import encode_scenes
from logit_lab.settings.schema import SettingsPatch
from logit_lab.views.page import View, Workspace
from logit_lab.views.page_layout import build_message_view, build_notices, get_page_path
from logit_lab.views.registry import PAGES

PROGRESS_DELAY_SECONDS, PROGRESS_INTERVAL_SECONDS = 0.3, 0.1
PAGE_OPERATIONS = (
    ops.ChangeSetting,
    ops.Seek,
    ops.Gesture,
    ops.RunAction,
    ops.EditCell,
    ops.DeleteRow,
)
UNRECORDED_OPERATIONS = (ops.Seek, ops.Navigate, ops.FollowHistory, ops.DismissFile)  # by Undo

type ProgressListener = Callable[[Progress], None]


class RequestSupersededError(BaseException):
    """A host's `ProgressListener` raises it once a newer request has come."""


@dataclass(frozen=True)
class HostOptions:
    limits: ResourceLimits = field(default_factory=ResourceLimits)
    memory_budget: MemoryBudget | None = None
    privacy_note: str = ""
    read_asset: Callable[[str], str] = read_installed_asset
    path_suffix: str = ""  # "/" where each page is a directory
    shared_results: ResultCache | None = None  # computed within `limits`, from no visitor's input


class Session:
    """One visitor. It starts no thread, and handles one message at a time."""

    def __init__(self, url: str = "/", host: HostOptions | None = None) -> None:
        self.session_id = secrets.token_hex(8)
        self.host, self.url = host or HostOptions(), url
        self.state, self.notices = create_state_from_url(url, {}, Workspace())
        self.history = History()
        self.cache = ResultCache()
        self.dialog = ""
        self.acknowledged = 0
        self._store = WorkStore()
        self._awaits_restore = needs_stored_work(url)
        self._is_dragging = False  # whether the last operation was live
        self._is_drag_recorded = False  # whether the history has the state before this drag
        self._last_working: tuple[State, History] | None = None
        self._downloads: list[FileDownload] = []
        self._autoplay_number = 0
        self._stage_change: StageChange | None = None
        self._held_bytes = 0
        if budget := self.host.memory_budget:
            weakref.finalize(self, budget.release, self.session_id)

    def handle_message(
        self, request: Request, on_progress: ProgressListener | None = None
    ) -> Response:
        """`on_progress` may raise to cancel. The unacknowledged operations are then sent again."""
        limits = replace(self.host.limits, reserve_memory=self._reserve_memory)
        with (
            use_cache(self.cache, self.host.shared_results),
            use_limits(limits),
            use_progress_callback(self._make_watchdog(on_progress)),
        ):
            try:
                self._reserve_memory(0)
            except LimitExceededError as error:
                return self._respond(build_message_view("The server is full", str(error)), None)
            self.cache.evict_unused()
            if request.session_id == self.session_id:
                self._drop_delivered(request.acknowledged)
                for numbered in request.operations:
                    if numbered.number > self.acknowledged:
                        self._handle_operation(numbered)
                        self.acknowledged = numbered.number
            view, dialog = self._render()
            if not self._is_dragging:
                self._store.record(self.state, self.acknowledged)
            if budget := self.host.memory_budget:
                self._held_bytes = measure_memory(
                    self.state, self.history, self.cache, self._store.received
                )
                budget.record(self.session_id, self._held_bytes)
            return self._respond(view, dialog)

    def apply_patch(
        self, patch: SettingsPatch, page_slug: str | None = None, is_initial: bool = False
    ) -> None:
        """For a host whose user is a program: a refusal raises an InputError, and changes
        nothing.
        """
        if page_slug is not None and page_slug not in PAGES:
            raise InputError(f"page must be one of {', '.join(PAGES)}; got {page_slug!r}.")
        state = replace(self.state, page_slug=page_slug or self.state.page_slug)
        if scene := patch.get("scene"):
            if scene not in get_playlist(state, scene):
                raise InputError(f"There is no scene {scene!r}.")
            state = open_scene(state, scene, patch.get("stage", 0)).merge(patch)
        else:
            state = state.apply_change(patch)
        with use_cache(self.cache), use_limits(self.host.limits):
            build_page_view(state)
        self.history = self.history if is_initial else self.history.push(self.state)
        self.state, self.notices = state, []

    def _handle_operation(self, numbered: NumberedOperation) -> None:
        operation = numbered.operation
        if isinstance(operation, PAGE_OPERATIONS) and numbered.page != self.state.page_slug:
            return  # it was meant for the page that the visitor has just left
        if not isinstance(operation, ops.Seek | ops.SendChunk | ops.RestoreWork):
            self.notices = []
        try:
            match operation:
                case ops.SendChunk():
                    self._store.receive_chunk(operation)
                case ops.RestoreWork():
                    self._restore_work(operation)
                case ops.DeleteWork():
                    self.state, self.history, self._last_working = (
                        State(self.state.page_slug),
                        History(),
                        None,
                    )
                    self.dialog, self.cache = "", ResultCache()
                case ops.Undo() | ops.Redo():
                    move = (
                        self.history.undo if isinstance(operation, ops.Undo) else self.history.redo
                    )
                    self.history, self.state = move(self.state)
                case ops.ShowDialog(name=name):
                    self.dialog = name
                case ops.Download(format=name):
                    file_name, content = self._make_download(name)
                    self._downloads.append(
                        FileDownload(numbered.number, file_name, np.frombuffer(content, np.uint8))
                    )
                case _:
                    previous = self.state
                    self._change_state(operation)
                    if isinstance(operation, ops.AdvanceScene) and self.state is not previous:
                        self._record_stage_change(numbered.number, previous, operation.offset)
                    if isinstance(operation, ops.Navigate) and operation.autoplay:
                        self._autoplay_number = numbered.number
        except InputError as error:
            self.notices.append(str(error))
        if isinstance(operation, ops.OpenTable | ops.OpenSceneFile | ops.RestoreWork):
            self._store.received.clear()
        if not isinstance(operation, ops.Seek):
            self._is_dragging = getattr(operation, "is_live", False)
            self._is_drag_recorded &= self._is_dragging

    def _change_state(self, operation: Operation) -> None:
        state, notices = apply_operation(self.state, operation, self._store.get_blob)
        is_changed = (state.settings, state.workspace) != (
            self.state.settings,
            self.state.workspace,
        )
        if is_changed and not (
            self._is_drag_recorded or isinstance(operation, UNRECORDED_OPERATIONS)
        ):
            self.history, self._is_drag_recorded = self.history.push(self.state), True
        if state.page_slug != self.state.page_slug or isinstance(operation, ops.OpenTable):
            self.dialog = ""
        self.state = state
        self.notices += notices

    def _record_stage_change(self, number: int, previous: State, offset: int) -> None:
        stage, is_same_scene = (
            get_open_stage(self.state),
            get_open_scene(previous) is get_open_scene(self.state),
        )
        self._stage_change = StageChange(
            number, is_same_scene, stage.play_from if stage and offset > 0 else None
        )

    def _record_solution(self) -> None:
        stage, settings = get_open_stage(self.state), self.state.settings
        if stage and stage.goal and evaluate_goal(stage.goal, settings)[1]:
            name = f"{settings.view.scene}:{settings.view.stage}"
            self.state = self.state.replace_workspace(solved=self.state.workspace.solved | {name})

    def _restore_work(self, operation: ops.RestoreWork) -> None:
        own_data, workspace, by_page, notices = self._store.restore(operation)
        if operation.url or self._awaits_restore:
            state, self.notices = create_state_from_url(
                operation.url or self.url, own_data, workspace
            )
        else:
            state = replace(self.state, workspace=workspace).merge(
                own_data | self.state.get_own_data()
            )
        for slug in by_page.keys() & PAGES.keys():
            state = replace(state, overrides=state.overrides.merge(PAGES[slug], by_page[slug]))
        self.state, self._awaits_restore, self._last_working = state, False, None
        self.notices += notices

    def _make_download(self, name: str) -> tuple[str, bytes]:
        if name == "data":
            return "data.csv", export_dataset(load_split(self.state.settings.data).dataset)
        if name == "scenes":
            return "my-scenes.json", encode_scenes(self.state.workspace.scenes)
        return f"logit-lab-{self.state.page_slug}.{name}", export_page(
            self.state, name, self.host.read_asset
        )

    def _render(self) -> tuple[View, OptionalBlock]:
        """Settings that ask for too much are refused, and the picture stays."""
        if self._awaits_restore:
            return View([make_text("Restoring your work…", "quiet")], []), None
        try:
            view = self._build_view_or_fall_back()
            self._record_solution()
            self._last_working = self.state, self.history
            return view, build_dialog(
                self.dialog, self.state, view, get_base_url(self.url) + self._get_page_path()
            )
        except InputError as error:
            view = build_fallback_view(self.state, error)
            return view, build_dialog(
                self.dialog if self.dialog == "delete" else "", self.state, view, ""
            )

    def _build_view_or_fall_back(self) -> View:
        try:
            return build_page_view(self.state, self.host.privacy_note)
        except TooFewClassesError:
            raise
        except InputError as error:
            last_state, last_history = self._last_working or (None, self.history)
            for state, outcome in list_fallback_states(self.state, last_state):
                try:
                    view = build_page_view(state, self.host.privacy_note)
                except InputError:
                    continue
                self.state, self.history = (
                    state,
                    last_history if state is last_state else self.history,
                )
                self.notices.append(f"{error} {outcome}")
                return view
            raise

    def _respond(self, view: View, dialog: OptionalBlock) -> Response:
        state = self.state
        notices = None if self._awaits_restore else build_notices(self.notices)
        query = format_query(
            state.overrides.get_patch(state.page)
            | ({"source": "upload"} if state.awaits_upload else {})
        )
        return Response(
            build_root(state, view, self.history, notices, dialog),
            state.page_slug,
            state.page.title,
            self._get_page_path() + query,
            view.timeline,
            None if view.cost is None else make_series(view.cost),
            self.session_id,
            self.acknowledged,
            self._autoplay_number,
            self._awaits_restore,
            list(self._downloads),
            self._store.update,
            self._stage_change,
            build_presenter(state) if state.settings.view.show_presenter else None,
        )

    def _get_page_path(self) -> str:
        path = get_page_path(self.state.page_slug)
        return path and path + self.host.path_suffix

    def _drop_delivered(self, acknowledged: int) -> None:
        """A host may drop a response, so files and updates are repeated until one has arrived."""
        self._downloads = [each for each in self._downloads if each.number > acknowledged]
        if self._store.update and self._store.update.number <= acknowledged:
            self._store.update = None

    def _reserve_memory(self, byte_count: float) -> None:
        if budget := self.host.memory_budget:
            budget.reserve(
                self.session_id, max(self._held_bytes, SESSION_OVERHEAD_BYTES) + byte_count
            )

    def _make_watchdog(self, on_progress: ProgressListener | None) -> ProgressCallback:
        """Return a callback that reports slow work, and ends it at the timeout."""
        timeout = self.host.limits.timeout_seconds
        start = time.monotonic()
        next_report, estimate = start + PROGRESS_DELAY_SECONDS, 0.0

        def check_progress(fraction: float | None) -> None:
            nonlocal start, next_report, estimate
            now = time.monotonic()
            if now - start > timeout:
                start = now  # the fallback gets its own allowance
                raise LimitExceededError(
                    f"That passed the limit of {timeout:g} seconds. Lower the degree or the size."
                )
            if on_progress and now >= next_report:
                next_report = now + PROGRESS_INTERVAL_SECONDS
                estimate = (
                    estimate + (1 - estimate) / 20 if fraction is None else min(fraction, 1.0)
                )
                on_progress(Progress(estimate, "Working…"))

        return check_progress
