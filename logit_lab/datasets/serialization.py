"""A data set as it is stored: as JSON, and compressed in a link."""

import base64
import zlib
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from core.categories import Category
from core.validation import MAX_CLASSES
from core.weighting import MAX_ROW_WEIGHT
from logit_lab.datasets.dataset import Dataset
from logit_lab.formatting import truncate_text
from logit_lab.limits import MAX_EXPANDED_FEATURES, MAX_ROWS, MAX_TEXT_LENGTH, MAX_VALUE

MAX_LINK_ROWS = 300
MAX_VALUE_LENGTH = 40_000  # of one setting in a link
MAX_LINK_BYTES = 100_000  # once decompressed

type Name = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
type Coordinate = Annotated[float, Meta(ge=-2 * MAX_VALUE, le=2 * MAX_VALUE)]


class StoredDataset(Struct, omit_defaults=True):
    title: Name
    features: Annotated[list[Name], Meta(min_length=1, max_length=MAX_EXPANDED_FEATURES)]
    label: Name
    classes: Annotated[list[Name], Meta(min_length=2, max_length=MAX_CLASSES)]
    x: list[list[Coordinate]]  # a list for each feature
    y: Annotated[list[Annotated[int, Meta(ge=0, lt=MAX_CLASSES)]], Meta(max_length=MAX_ROWS)]
    window: list[Coordinate] | None = None

    categories: list[Category] = []
    weights: list[Annotated[float, Meta(gt=0, le=MAX_ROW_WEIGHT)]] | None = None
    weight_name: Name = ""

    def __post_init__(self) -> None:
        if self.weights is not None and len(self.weights) != len(self.y):
            raise ValueError("weights must have a value for each row of y")
        end = 0
        for category in self.categories:
            if not end <= category.start < (end := category.indices.stop) <= len(self.features):
                raise ValueError("categories must cover separate features, in order")
        if [len(column) for column in self.x] != [len(self.y)] * len(self.features):
            raise ValueError("x must have a value for each feature and each row of y")
        for category in self.categories:
            columns = np.array(self.x[category.start : category.indices.stop])
            if not (np.isin(columns, (0, 1)).all() and (columns.sum(axis=0) <= 1).all()):
                raise ValueError("a category's features must be 0, or 1 for one level")
        if max(self.y, default=0) >= len(self.classes):
            raise ValueError("y must hold indices into classes")
        lows, highs = (self.window or [])[::2], (self.window or [])[1::2]
        is_ordered = len(lows) == len(highs) == len(self.features) and np.less(lows, highs).all()
        if self.window and not is_ordered:
            raise ValueError("window must have a low and a high end for each feature")


def encode_dataset(data: Dataset) -> bytes:
    def clean(name: str) -> str:
        return name[:MAX_TEXT_LENGTH].encode(errors="replace").decode()

    stored = StoredDataset(
        clean(data.title),
        list(map(clean, data.features)),
        clean(data.label),
        list(map(clean, data.classes)),
        data.X.T.tolist(),
        data.y.tolist(),
        list(map(float, data.fixed_ranges)) if data.fixed_ranges else None,
        [
            Category(clean(each.name), tuple(map(clean, each.levels)), each.start)
            for each in data.categories
        ],
        None if data.weights is None else data.weights.tolist(),
        clean(data.weight_name),
    )
    return msgspec.json.encode(stored)


def decode_dataset(content: bytes | msgspec.Raw) -> Dataset:
    """Raise a ValueError that says what the data set should have been."""
    try:
        stored = msgspec.json.decode(content, type=StoredDataset, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"a valid data set ({truncate_text(str(error), 120)})") from error
    return Dataset(
        np.array(stored.x, dtype=float).T,
        np.array(stored.y, dtype=np.intp),
        tuple(stored.features),
        stored.label,
        tuple(stored.classes),
        stored.title,
        tuple(stored.window) if stored.window else None,
        tuple(stored.categories),
        None if stored.weights is None else np.array(stored.weights),
        stored.weight_name,
    )


class DrawingCodec:
    """A drawing of more than `MAX_LINK_ROWS` points is written as the empty string."""

    def parse(self, text: str) -> Dataset | None:
        if not text:
            return None
        try:
            compressed = base64.urlsafe_b64decode(text + "==")
            return decode_dataset(zlib.decompressobj().decompress(compressed, MAX_LINK_BYTES))
        except (ValueError, zlib.error) as error:
            raise ValueError(
                "a drawing just as Share wrote it (was the link cut short?)"
            ) from error

    def format(self, value: Dataset | None) -> str:
        if value is None or len(value.y) > MAX_LINK_ROWS:
            return ""
        content = encode_dataset(value)
        text = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
        return text if len(content) <= MAX_LINK_BYTES and len(text) <= MAX_VALUE_LENGTH else ""
