"""The base classes of messages, and the types that travel as binary arrays."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike


class Record(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class TaggedRecord(Record, tag=True, frozen=True):
    """Its class name travels in the field `type`."""


class Part(TaggedRecord, frozen=True, kw_only=True):
    part: str = ""  # the name by which a stage hides it


class Frames:
    """Values that change as the player moves: the first axis is the frame."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = np.asarray(values)


type Series = Frames | np.ndarray
type SeriesLike = Frames | ArrayLike


def make_series(values: SeriesLike) -> Series:
    return values if isinstance(values, Frames) else np.atleast_1d(np.asarray(values, dtype=float))
