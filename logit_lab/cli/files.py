"""Writes a file whole or not at all."""

import errno
import shutil
import tempfile
from pathlib import Path

from logit_lab.limits import InputError


def check_replaceable(path: Path, force: bool) -> None:
    if not force and (path.exists() or path.is_symlink()):
        raise InputError(f"{path} exists. Choose another name, or pass --force to replace it.")


def write_atomically(path: Path, content: bytes) -> None:
    """If the write fails, any earlier file at `path` is intact."""
    target = path.resolve()
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "Not a regular file")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".logit-lab-") as directory:
            temporary = Path(directory) / "output"
            temporary.write_bytes(content)
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
