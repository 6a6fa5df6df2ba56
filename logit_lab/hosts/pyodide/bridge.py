"""What worker.js calls."""

import gzip
import importlib
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from logit_lab.analysis.resources import ResourceLimits
from logit_lab.limits import InputError
from logit_lab.protocol.messages import Progress, decode_request, encode_message
from logit_lab.session.session import HostOptions, RequestSupersededError, Session

PRIVACY_NOTE = "Your file never leaves this device: the whole app runs in your browser."
# NumPy has no BLAS in the browser, and its memory is 32-bit.
BROWSER_LIMITS = ResourceLimits(
    max_operations=1e10,
    max_elements=10_000_000,
    advice="Logit Lab installed on your computer allows ten times as much work.",
)

type FileReader = Callable[[str], Any]  # returns one of the site's assets as a Uint8Array, or None


def download_asset(read_file: FileReader, path: str) -> bytes:
    if (array := read_file(path)) is None:
        raise InputError(f"{path.removesuffix('.bin')} could not be loaded. Check the connection.")
    content: bytes = array.to_bytes()
    return gzip.decompress(content) if path.endswith(".bin") else content


@dataclass
class DeferredFinder:
    """Installs the modules that are not in the snapshot, when the first of them is imported."""

    read_file: FileReader
    install_pack: Callable[[bytes], None]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        self.install_pack(download_asset(self.read_file, "python/deferred.pack.bin"))
        sys.meta_path.remove(self)
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, path)


def resume_process(read_file: FileReader, install_pack: Callable[[bytes], None]) -> None:
    """Every visitor starts from the same snapshot, random state included."""
    random.seed()
    sys.meta_path.append(DeferredFinder(read_file, install_pack))


def create_session(url: str, read_file: FileReader = lambda path: None) -> Session:
    def read_asset(name: str) -> str:
        path = f"{name}.bin" if name == "plotly.min.js" else f"frontend/{name}"
        return download_asset(read_file, path).decode()

    return Session(url, HostOptions(BROWSER_LIMITS, None, PRIVACY_NOTE, read_asset, "/"))


def run_sample_request() -> None:
    """Compute the home page in a session that is then discarded."""
    encode_message(create_session("/").handle_message(decode_request(b"")))


def handle_request(
    session: Session, request: Any, report_progress: Callable[[float], bool]
) -> bytes | None:
    """Answer a Uint8Array, or return None once `report_progress` has returned False."""

    def check_progress(progress: Progress) -> None:
        if not report_progress(progress.fraction):
            raise RequestSupersededError

    try:
        return encode_message(
            session.handle_message(decode_request(request.to_bytes()), check_progress)
        )
    except RequestSupersededError:
        return None
