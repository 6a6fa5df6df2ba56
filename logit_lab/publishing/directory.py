"""Replaces the site in a directory, and leaves alone whatever a build did not write."""

import hashlib
import json
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from logit_lab.limits import InputError

MANIFEST_NAME = ".logit-lab-site.json"  # the SHA-256 of each file that the last build wrote


def hash_files(directory: Path) -> dict[str, str]:
    """Return each file's SHA-256, by its relative path."""
    return {name: _hash_file(directory / name) for name in _list_files(directory)}


def check_site_directory(directory: Path, force: bool) -> None:
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file. Name a directory.")
    manifest = _read_manifest(directory)
    for name in [] if force else _list_files(directory):
        if name not in manifest or manifest[name] != _hash_file(directory / name):
            kind = "edited" if name in manifest else "other"
            raise InputError(
                f"{directory} holds {kind} files, such as {name}. "
                "Name a new or empty directory, or pass --force to write there anyway."
            )


def replace_site(site: Path, directory: Path) -> None:
    """Copy `site` beside the old files first, so that only renames remain to be done."""
    previous, manifest = _read_manifest(directory), hash_files(site)
    stale_names = [name for name in _list_files(directory) if name in previous.keys() - manifest]
    (site / MANIFEST_NAME).write_text(json.dumps(manifest))
    directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory, prefix=".logit-lab-") as staging:
        shutil.copytree(site, staging, dirs_exist_ok=True)
        names = [*sorted(manifest, key=lambda name: not name.startswith("assets")), MANIFEST_NAME]
        for name in names:
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
        for name in names:
            Path(staging, name).replace(directory / name)
    for name in stale_names:
        (directory / name).unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it is not empty
                (directory / parent).rmdir()


def _list_files(directory: Path) -> list[str]:
    paths = (path for path in directory.rglob("*") if path.is_file() and path.name != MANIFEST_NAME)
    return sorted(path.relative_to(directory).as_posix() for path in paths)


def _hash_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _read_manifest(directory: Path) -> dict[str, str]:
    with suppress(OSError, TypeError, ValueError):
        return dict(json.loads((directory / MANIFEST_NAME).read_bytes()))
    return {}
