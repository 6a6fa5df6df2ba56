"""Lets a caller observe long computations, and cancel them by raising from its callback."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar

type ProgressCallback = Callable[[float | None], None]
_callback: ContextVar[ProgressCallback | None] = ContextVar("progress_callback", default=None)


def report_progress(fraction: float | None = None) -> None:
    """`fraction` is the completed part of the current loop, where that is known."""
    if callback := _callback.get():
        callback(fraction)


def use_progress_callback(callback: ProgressCallback) -> AbstractContextManager[object]:
    return _callback.set(callback)
