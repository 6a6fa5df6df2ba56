"""Python for the browser: fetched once by the user's npm and pip, compiled, and cached."""

import gzip
import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from logit_lab.limits import InputError

PYODIDE = "pyodide@314.0.8"
ESBUILD = "esbuild@0.28.2"
PLOTLY = "plotly.js@4.4.0"  # for its bundle of flat plots, a quarter of the full one's size
WHEELS = (
    "numpy==2.6.0",
    "msgspec==0.23.0",
    "python-calamine==0.12.0",
    "chardet==7.9.0",
    "segno==1.6.6",
)
WHEEL_OPTIONS = (
    "--no-deps --only-binary :all: --platform pyemscripten_2026_0_wasm32 --python-version 3.14"
)
PACKAGE_PATH = Path("node_modules", "pyodide")
SCRIPT_DIRECTORY = Path(__file__).parent


def compress_asset(content: bytes, path: Path) -> None:
    """The suffix is not .gz, which some servers would declare as an encoding."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name(f"{path.name}.bin").write_bytes(gzip.compress(content, 7, mtime=0))


def prepare_runtime() -> Path:
    """Return a directory with npm's packages, and in `assets/` the files for the site."""
    script = (SCRIPT_DIRECTORY / "compile_archives.py").read_bytes()
    recipe = repr([PYODIDE, ESBUILD, PLOTLY, WHEELS, script])
    cache = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache") / "logit-lab"
    directory = cache / hashlib.sha256(recipe.encode()).hexdigest()[:16]
    if not directory.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as temporary:
            _download_runtime(staging := Path(temporary, "runtime"))
            with suppress(OSError):  # another build has finished first
                staging.rename(directory)
    return directory


def write_snapshot(runtime: Path, working_directory: Path, output_directory: Path) -> None:
    """Compile and import the app, from the sources.zip in `working_directory`."""
    _run_node_script("compile.js", runtime / PACKAGE_PATH, working_directory, "compile_app")
    shutil.copy(runtime / "libraries.pack", working_directory)
    _run_node_script("snapshot.js", runtime / PACKAGE_PATH, working_directory)
    for name in ("snapshot", "startup.pack", "deferred.pack"):
        compress_asset((working_directory / name).read_bytes(), output_directory / name)


def bundle_script(runtime: Path, entry: Path, output_directory: Path) -> None:
    _run_node_script("bundle.js", runtime, entry, output_directory)


def _run_node_script(name: str, *arguments: str | Path) -> None:
    command = [_find_node_program("node"), SCRIPT_DIRECTORY / name, *arguments]
    _run_program(command, f"The build's {name} failed. It needs Node.js 26.")


def _download_runtime(directory: Path) -> None:
    npm, pip = _find_node_program("npm"), _find_pip()
    _run_program(
        [
            npm,
            "install",
            "--prefix",
            directory,
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--fetch-retries=0",
            PYODIDE,
            ESBUILD,
        ],
        f"npm could not fetch {PYODIDE} and {ESBUILD}. The first build needs the network.",
    )
    _run_program(
        [*pip, "download", "--retries=1", "--dest", directory, *WHEEL_OPTIONS.split(), *WHEELS],
        f"pip could not fetch {', '.join(WHEELS)}. The first build needs the network.",
    )
    _run_program(
        [npm, "pack", "--pack-destination", directory, "--fetch-retries=0", PLOTLY],
        f"npm could not fetch {PLOTLY}. The first build needs the network.",
    )
    package, output = directory / PACKAGE_PATH, directory / "assets" / "python"
    _run_node_script("compile.js", package, directory, "compile_runtime")
    for path in (*package.glob("pyodide.asm.*"), package / "pyodide.mjs"):
        compress_asset(path.read_bytes(), output / path.name)
    lock = json.loads((package / "pyodide-lock.json").read_bytes())
    compress_asset(json.dumps(lock | {"packages": {}}).encode(), output / "lock.json")
    (tarball,) = directory.glob("*.tgz")
    with tarfile.open(tarball) as archive:
        script = archive.extractfile("package/dist/plotly-basic.min.js")
        assert script
        compress_asset(script.read(), output.parent / "plotly-basic.min.js")
    for path in (tarball, *directory.glob("*.whl")):
        path.unlink()


def _find_node_program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise InputError(f"Building a site needs {name}. Install Node.js 26, which includes it.")
    return path


def _find_pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if not (path := shutil.which("pip")):
        raise InputError("Building a site needs pip. Install it with: python -m ensurepip")
    return [path]


def _run_program(command: Sequence[str | Path], failure_message: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        errors = [line for line in result.stderr.splitlines() if "error" in line.lower()]
        raise InputError(f"{failure_message} It reported: {''.join(errors[:1])[:200]}")
