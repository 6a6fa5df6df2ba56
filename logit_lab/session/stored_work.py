"""The visitor's work as their browser stores it. docs/architecture.md gives the format."""

import secrets
from dataclasses import replace
from typing import Any, Literal
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec import Struct

from logit_lab.analysis.files import FileContent, SourceFile, read_source_file
from logit_lab.analysis.resources import get_limits
from logit_lab.datasets.dataset import Dataset
from logit_lab.datasets.serialization import decode_dataset, encode_dataset
from logit_lab.limits import MAX_FILE_BYTES, InputError, LimitExceededError
from logit_lab.protocol.messages import WorkUpdate
from logit_lab.protocol.operations import RestoreWork, SendChunk
from logit_lab.readers.options import ReadOptions
from logit_lab.readers.selection import ColumnChoice
from logit_lab.session.state import State
from logit_lab.settings.scenes import Scene, decode_scenes, encode_scenes
from logit_lab.settings.schema import SettingsPatch
from logit_lab.views.page import Workspace
from logit_lab.views.registry import SCENE_PAGE_SLUGS

MAX_PENDING_BYTES = 8 * MAX_FILE_BYTES  # of blobs received and not yet used


MAX_REPEATED_VALUES = 500_000  # an unedited upload with more is stored only as its file


class StoredSource(Struct):
    key: str
    name: str
    options: ReadOptions
    choice: ColumnChoice | None
    is_edited: bool
    is_upload: bool = False  # whether the upload is not stored, and is to be read from this again


class StoredWorkspace(Struct):
    version: Literal[1] = 1
    datasets: dict[Literal["upload", "drawing"], str] = {}  # blob keys
    source: StoredSource | None = None
    strokes: dict[str, tuple[tuple[tuple[float, float], ...], ...]] = {}  # by page
    solved: frozenset[str] = frozenset()


class WorkStore:
    """Tracks what the browser has, so that each blob crosses the connection once."""

    def __init__(self) -> None:
        self.received: dict[str, bytearray] = {}
        self.update: WorkUpdate | None = None  # until the browser acknowledges it
        self._keys: WeakKeyDictionary[Dataset | Scene, str] = WeakKeyDictionary()
        self._last_summary: object = (msgspec.json.encode(StoredWorkspace()).decode(), [])

    def receive_chunk(self, chunk: SendChunk) -> None:
        if sum(map(len, self.received.values())) + len(chunk.content) > MAX_PENDING_BYTES:
            self.received.clear()
            raise LimitExceededError("The browser sent more data than a visit can hold.")
        get_limits().reserve_memory(len(chunk.content))
        blob = self.received.pop(chunk.key, bytearray())
        if chunk.offset == len(blob):  # otherwise a part is missing, and `get_blob` reports it
            blob.extend(chunk.content.data)
            self.received[chunk.key] = blob

    def get_blob(self, key: str) -> bytes:
        if key not in self.received:
            raise InputError("The file did not arrive whole. Open it again.")
        return bytes(self.received[key])

    def restore(
        self, operation: RestoreWork
    ) -> tuple[dict[str, Dataset], Workspace, dict[str, SettingsPatch], list[str]]:
        """Return the own data, the workspace, each page's settings, and any notices."""
        # The browser ignores updates until it has restored, so the next one must be complete.
        self._keys, self._last_summary, self.update = WeakKeyDictionary(), None, None
        datasets: dict[str, Dataset] = {}
        workspace, scenes, stored, notices = Workspace(), [], StoredWorkspace(), []
        try:
            stored = msgspec.json.decode(operation.workspace or "{}", type=StoredWorkspace)
            for name, key in stored.datasets.items():
                datasets[name] = decode_dataset(self.get_blob(key))
                self._keys[datasets[name]] = key
            if source := stored.source:
                file = FileContent(source.key, source.name, self.get_blob(source.key))
                workspace = Workspace(
                    SourceFile(file, source.options, source.choice), source.is_edited
                )
                if (
                    source.is_upload
                    and workspace.source
                    and (selection := read_source_file(workspace.source).selection)
                ):
                    datasets["upload"] = selection.dataset
                    workspace = replace(workspace, file_dataset=selection.dataset)
        except ValueError:
            notices.append("Some stored data could not be read. It may be from a later release.")
        for key in operation.scene_keys:
            try:
                (scene, *_), _ = decode_scenes(
                    self.get_blob(key), SCENE_PAGE_SLUGS, is_limited=False
                )
            except InputError as error:
                notices.append(f"A stored scene could not be read. {error}")
            else:
                scenes.append(scene)
                self._keys[scene] = key
        by_page: dict[str, SettingsPatch] = {
            slug: {"strokes": each} for slug, each in stored.strokes.items()
        }
        return (
            datasets,
            replace(workspace, scenes=tuple(scenes), solved=stored.solved),
            by_page,
            notices,
        )

    def record(self, state: State, operation_number: int) -> None:
        """Prepare an update for the browser, if the visitor's work has changed."""
        blobs = dict(self.update.blobs) if self.update else {}

        def get_key(item: Dataset | Scene) -> str:
            if item not in self._keys:
                content = (
                    encode_dataset(item)
                    if isinstance(item, Dataset)
                    else encode_scenes([item], is_limited=False)
                )
                self._keys[item] = secrets.token_hex(12)
                blobs[self._keys[item]] = np.frombuffer(content, np.uint8)
            return self._keys[item]

        workspace, source = state.workspace, state.workspace.source
        own_data: dict[Any, Dataset] = state.get_own_data()
        upload = own_data.get("upload")
        if is_upload := bool(
            upload and upload is workspace.file_dataset and upload.X.size > MAX_REPEATED_VALUES
        ):
            del own_data["upload"]
        stored = StoredWorkspace(
            solved=workspace.solved,
            datasets={name: get_key(data) for name, data in own_data.items()},
            source=None
            if source is None
            else StoredSource(
                source.file.key,
                source.file.name,
                source.options,
                source.choice,
                workspace.is_edited,
                is_upload,
            ),
            strokes={
                slug: patch["strokes"]
                for slug, patch in state.overrides.by_page.items()
                if patch.get("strokes")
            },
        )
        text, scene_keys = (
            msgspec.json.encode(stored).decode(),
            list(map(get_key, workspace.scenes)),
        )
        if (text, scene_keys) == self._last_summary:
            return
        keys = [*stored.datasets.values(), *([source.file.key] if source else [])]
        # The browser deletes a blob that nothing refers to, so one that Undo brings back is sent
        # again.
        self._keys = WeakKeyDictionary(
            {item: key for item, key in self._keys.items() if key in (*keys, *scene_keys)}
        )
        blobs = {key: blob for key, blob in blobs.items() if key in (*keys, *scene_keys)}
        self._last_summary, self.update = (
            (text, scene_keys),
            WorkUpdate(operation_number, text, keys, scene_keys, blobs),
        )
