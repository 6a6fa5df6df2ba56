"""One visitor's state, as an immutable value, and its undo history."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from logit_lab.datasets.dataset import Dataset
from logit_lab.limits import MAX_FILE_BYTES, MAX_ROWS
from logit_lab.settings.overrides import Overrides
from logit_lab.settings.scenes import HOME_PAGE
from logit_lab.settings.schema import OWN_DATA_FIELDS, Settings, SettingsPatch
from logit_lab.views.page import Page, Workspace
from logit_lab.views.registry import PAGES

MAX_UNDO_STATES = 100
MAX_HELD_ROWS = 2 * MAX_ROWS  # of the visitor's own data, in the history or in their scenes
MAX_HELD_FILE_BYTES = 2 * MAX_FILE_BYTES


@dataclass(frozen=True)
class State:
    page_slug: str = HOME_PAGE
    overrides: Overrides = field(default_factory=Overrides)
    workspace: Workspace = field(default_factory=Workspace)
    awaits_upload: bool = False  # whether the link's settings were made for a file yet to come

    @property
    def page(self) -> Page:
        return PAGES[self.page_slug]

    @cached_property
    def settings(self) -> Settings:
        return self.overrides.get_settings(self.page)

    def get_own_data(self) -> dict[str, Dataset]:
        """Return the upload and the drawing, by setting name, whether in use or not."""
        shared = self.overrides.shared
        return {name: shared[name] for name in OWN_DATA_FIELDS.values() if shared.get(name)}

    def apply_change(self, patch: SettingsPatch) -> Self:
        state = replace(self, overrides=self.overrides.apply_change(self.page, patch))
        if "upload" in patch:
            state = state.replace_workspace(is_edited=True)
        return replace(state, awaits_upload=False) if "source" in patch else state

    def merge(self, patch: SettingsPatch) -> Self:
        return replace(self, overrides=self.overrides.merge(self.page, patch))

    def replace_workspace(self, **changes: Any) -> Self:
        return replace(self, workspace=replace(self.workspace, **changes))


@dataclass(frozen=True)
class History:
    past: tuple[State, ...] = ()
    future: tuple[State, ...] = ()

    def push(self, state: State) -> Self:
        """Record `state` before a change. The oldest states go first when too much is held."""
        past = (*self.past, state)[-MAX_UNDO_STATES:]
        while len(past) > 1 and _holds_too_much(past):
            past = past[1:]
        return type(self)(past)

    def undo(self, current: State) -> tuple[Self, State]:
        if not self.past:
            return self, current
        return type(self)(self.past[:-1], (current, *self.future)), self.past[-1]

    def redo(self, current: State) -> tuple[Self, State]:
        if not self.future:
            return self, current
        return type(self)((*self.past, current), self.future[1:]), self.future[0]


def count_own_rows(patches: Iterable[SettingsPatch]) -> int:
    """Count each uploaded or drawn data set once. A wide one counts by its values."""
    datasets = {patch.get(name) for patch in patches for name in OWN_DATA_FIELDS.values()}
    return sum(max(len(data.y), data.X.size // 30) for data in datasets if data)


def _holds_too_much(states: Sequence[State]) -> bool:
    files = {
        s.file
        for state in states
        for s in (state.workspace.source, state.workspace.rejected_source)
        if s
    }
    row_count = count_own_rows(state.overrides.shared for state in states)
    return (
        row_count > MAX_HELD_ROWS or sum(len(file.content) for file in files) > MAX_HELD_FILE_BYTES
    )
