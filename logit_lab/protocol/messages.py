"""Requests and responses: eight bytes of length, JSON, then the arrays that it points into."""

from typing import Literal

import msgspec
import numpy as np

from logit_lab.protocol.base import Frames, Record, Series
from logit_lab.protocol.blocks import Box
from logit_lab.protocol.operations import Index, Operation

BYTE_DTYPES = {"?": "uint8", "B": "uint8", "b": "int8"}  # by `dtype.char`, as `name` is slow


class ProtocolError(Exception):
    """A message is malformed, or names something that does not exist."""


class NumberedOperation(Record, frozen=True):
    number: int  # rises by operation, so that each is applied once
    page: str  # that the visitor was looking at
    operation: Operation


class Request(Record, frozen=True):
    """It repeats every operation that has not been acknowledged."""

    session_id: str = ""
    acknowledged: int = 0  # from the last response that the browser has handled
    operations: list[NumberedOperation] = []


class Timeline(Record, frozen=True):
    """What the player moves through: a setting, and its value at each frame."""

    name: Literal["step", "sweep_lam", "threshold"]
    values: np.ndarray
    value: float

    def get_frame_index(self) -> int:
        return int(np.abs(self.values - self.value).argmin())


class FileDownload(Record, frozen=True):
    number: int  # of the operation that asked for it
    name: str
    content: np.ndarray


class WorkUpdate(Record, frozen=True):
    """What the browser is to store."""

    number: int  # of the operation that changed it
    workspace: str
    workspace_keys: list[str]  # the blobs that `workspace` refers to
    scene_keys: list[str]
    blobs: dict[str, np.ndarray]  # those that the browser does not have yet


class StageChange(Record, frozen=True):
    number: int  # of the operation that caused it
    is_animated: bool  # within a scene, the picture moves to its new state
    play_from: float | None


class Response(Record, frozen=True):
    root: Box
    page: str
    title: str
    address: str  # the path and query, relative to the app's root
    timeline: Timeline | None = None
    cost: Series | None = None
    session_id: str = ""
    acknowledged: int = 0  # the number of the last operation that was applied
    autoplay_number: int = 0  # of the last operation that asked to play
    awaits_restore: bool = False  # whether the address needs the browser's stored work
    downloads: list[FileDownload] = []
    work: WorkUpdate | None = None
    stage_change: StageChange | None = None
    presenter: Box | None = None  # for the second window


class Progress(Record, frozen=True):
    fraction: float
    text: str


class ByteSpan(msgspec.Struct):
    offset: Index
    length: Index


def decode_request(content: bytes | memoryview) -> Request:
    """No bytes at all are a request with no operations."""
    view = memoryview(content)
    end = 8 + int.from_bytes(view[:8], "little")

    def decode_array(_: type, reference: object) -> np.ndarray:
        span = msgspec.convert(reference, ByteSpan)
        return np.frombuffer(view[end:], np.uint8, span.length, span.offset)

    try:
        return msgspec.json.decode(view[8:end] or b"{}", type=Request, dec_hook=decode_array)
    except (msgspec.DecodeError, OverflowError) as error:
        raise ProtocolError(f"The request is not valid: {error}") from error


def encode_message(message: Request | Response) -> bytes:
    buffers: list[bytes] = []
    references: dict[int, tuple[object, dict[str, object]]] = {}
    offsets: dict[bytes, int] = {}
    size = 0

    def encode_array(value: object) -> object:
        nonlocal size
        if isinstance(value, np.generic):
            return value.item()
        if id(value) in references:  # layers share their points and their model
            return references[id(value)][1]
        reference: dict[str, object]
        if isinstance(value, Frames):
            reference = {"frames": value.values, "width": value.values.size // len(value.values)}
        elif isinstance(value, np.ndarray):
            dtype = BYTE_DTYPES.get(
                value.dtype.char, "int32" if value.dtype.kind == "i" else "float64"
            )
            content = _pad_to_eight_bytes(value.astype(dtype, copy=False).tobytes())
            # Equal series, such as the steps, are sent once. A large one is not worth hashing.
            offset = offsets.setdefault(content, size) if len(content) < 65_536 else size
            if offset == size:
                buffers.append(content)
                size += len(content)
            reference = {"$array": dtype, "offset": offset, "length": value.size}
        else:
            raise NotImplementedError(f"A message cannot hold a {type(value).__name__}.")
        references[id(value)] = value, reference
        return reference

    text = _pad_to_eight_bytes(msgspec.json.encode(message, enc_hook=encode_array))
    return b"".join([len(text).to_bytes(8, "little"), text, *buffers])


def _pad_to_eight_bytes(content: bytes) -> bytes:
    return content + b" " * (-len(content) % 8)
