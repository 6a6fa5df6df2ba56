"""Runs in Pyodide under Node, on the files in /work. Bytecode saves seconds at every start."""

import importlib.util
import json
import marshal
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipFile

WORK_DIRECTORY = Path("/work")
LIBRARY_DIRECTORY = "/lib/python3.14/"
STARTUP_FILES = re.compile(r"(numpy|msgspec)/.*\.so|core/.*\.py|logit_lab/data/.*")
UNUSED_PACKAGES = (
    "tests|testing|f2py|fft|polynomial|include|_examples|_pyinstaller|sboms|"  # in the wheels
    "_pyrepl|pydoc_data|unittest|multiprocessing|xmlrpc|wsgiref|dbm|tomllib|sqlite3|zoneinfo|"
    "xml/dom|email/mime"
)
UNUSED_MODULES = (
    "pdb|bdb|pydoc|doctest|mailbox|imaplib|poplib|smtplib|ftplib|optparse|pickletools|difflib|"
    "configparser|plistlib|pstats|profile|cProfile|trace|modulefinder|compileall|wave|_pyio|"
    "_pydatetime|socketserver|logging/(config|handlers)|http/(server|cookiejar|cookies)"
)
UNUSED_FILES = re.compile(
    rf"(^|/)({UNUSED_PACKAGES})/|^({UNUSED_MODULES})\.py|_tests\.|/_simd\.|/lapack_lite\.|"
    r"\.dist-info/(RECORD|METADATA)$|\.(pyi|pxd|a)$"
)
UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # PEP 552


def compile_files(archives: Iterable[Path], source_prefix: str | None = None) -> dict[str, bytes]:
    """Return the contents by path. Only those that begin with `source_prefix` keep their .py."""
    files = {}
    for archive in map(ZipFile, archives):
        for path in archive.namelist():
            if path.endswith("/") or UNUSED_FILES.search(path):
                continue
            content = archive.read(path)
            keeps_source = source_prefix is not None and path.startswith(source_prefix)
            if keeps_source or not path.endswith(".py"):
                files[path] = content
            if path.endswith(".py"):
                level = 0 if keeps_source else 2  # which drops docstrings
                code = compile(content, LIBRARY_DIRECTORY + path, "exec", 0, True, level)
                target = importlib.util.cache_from_source(path) if keeps_source else f"{path}c"
                files[target] = UNCHECKED_HEADER + marshal.dumps(code)
    return files


def write_pack(name: str, files: dict[str, bytes]) -> None:
    """The format of hosts/pyodide/runtime.js. It installs ten times as fast as a zip file."""
    sizes = json.dumps({path: len(content) for path, content in files.items()})
    (WORK_DIRECTORY / name).write_bytes(b"".join([sizes.encode(), b"\n", *files.values()]))


def read_pack(name: str) -> dict[str, bytes]:
    with (WORK_DIRECTORY / name).open("rb") as file:
        return {path: file.read(size) for path, size in json.loads(file.readline()).items()}


def compile_runtime() -> None:
    stdlib = [Path(each) for each in sys.path if each.endswith(".zip")]
    write_pack("libraries.pack", compile_files(stdlib + sorted(WORK_DIRECTORY.glob("*.whl"))))


def compile_app() -> None:
    """The Code tab shows the source of `core`."""
    write_pack("app.pack", compile_files([WORK_DIRECTORY / "sources.zip"], "core/"))


def split_packs(preloaded_files: set[str]) -> None:
    """Drop the bytecode that the snapshot holds, and defer what a start does not read."""
    startup, deferred = {}, {}
    for path, content in (read_pack("libraries.pack") | read_pack("app.pack")).items():
        if STARTUP_FILES.fullmatch(path):
            startup[path] = content
        elif LIBRARY_DIRECTORY + path not in preloaded_files:
            deferred[path] = content
    write_pack("startup.pack", startup)
    write_pack("deferred.pack", deferred)
