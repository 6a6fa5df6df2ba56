"""A bound on the memory that all of a server's visitors hold together."""

import numpy as np

from logit_lab.limits import LimitExceededError

SESSION_OVERHEAD_BYTES = 2**20  # the host's own buffers and state, for each visitor


class MemoryBudget:
    def __init__(self, max_bytes: float) -> None:
        self.max_bytes = max_bytes
        self._usage: dict[str, float] = {}  # by session id; copying a dict is atomic

    def reserve(self, session_id: str, byte_count: float) -> None:
        """Set a session's usage, unless it would grow past the budget."""
        usage = self._usage.copy()
        current = usage.pop(session_id, 0)
        if byte_count > current and sum(usage.values()) + byte_count > self.max_bytes:
            raise LimitExceededError(
                "This server's memory is full: it is shared with other visitors. "
                "Try again in a few "
                "minutes, use less data, or run Logit Lab on your own computer."
            )
        self._usage[session_id] = byte_count

    def record(self, session_id: str, byte_count: float) -> None:
        self._usage[session_id] = byte_count

    def release(self, session_id: str) -> None:
        self._usage.pop(session_id, None)


def measure_memory(*roots: object) -> int:
    """Return the bytes in the arrays and buffers that `roots` hold, each counted once."""
    pending, seen, total = list(roots), set(), SESSION_OVERHEAD_BYTES
    while pending:
        item = pending.pop()
        if item is None or isinstance(item, str | int | float) or id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            total += item.nbytes * (8 if item.dtype == object else 1) if item.base is None else 0
            pending.append(item.base)
        elif isinstance(item, bytes | bytearray):
            total += len(item)
        elif isinstance(item, dict):
            pending += item.values()
        elif isinstance(item, list | tuple):
            pending += item
        elif not callable(item):
            pending += getattr(item, "__dict__", {}).values()
    return total
