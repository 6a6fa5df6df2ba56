"""One session's results. None reaches another visitor, and all end with the session."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import wraps
from typing import Any, Self


class ResultCache:
    """Results by function and arguments.

    For each function, `evict_unused` keeps only the entries that were accessed in the most recent
    render that called it.
    """

    def __init__(self) -> None:
        self._entries: dict[Hashable, dict[Hashable, tuple[Any, int]]] = {}
        self._render_count = 0

    def evict_unused(self) -> None:
        for function, entries in self._entries.items():
            latest = max(render for _, render in entries.values())
            self._entries[function] = {key: e for key, e in entries.items() if e[1] == latest}
        self._render_count += 1

    def get_or_compute[T](
        self, function: Callable[..., T], arguments: tuple[Hashable, ...], shared: Self | None
    ) -> T:
        """`shared` is only read."""
        entry = self._entries.get(function, {}).get(arguments)
        if entry is None and shared:
            entry = shared._entries.get(function, {}).get(arguments)
        result: T = function(*arguments) if entry is None else entry[0]
        self._entries.setdefault(function, {})[arguments] = result, self._render_count
        return result


_active_caches: ContextVar[tuple[ResultCache, ResultCache | None]] = ContextVar("active_caches")


def use_cache(
    results: ResultCache, shared: ResultCache | None = None
) -> AbstractContextManager[object]:
    return _active_caches.set((results, shared))


def cached[*Arguments, T](function: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """Cache `function` in the active `ResultCache`. Its arguments must be hashable."""

    @wraps(function)
    def wrapper(*arguments: *Arguments) -> T:
        key: Any = arguments
        results, shared = _active_caches.get()
        return results.get_or_compute(function, key, shared)

    return wrapper
