"""Jupyter's file format."""

import json
from collections.abc import Iterable


def encode_notebook(cells: Iterable[tuple[str, str]]) -> bytes:
    """Each cell is its type, "markdown" or "code", and its source."""
    unexecuted: dict[str, object] = {"outputs": [], "execution_count": None}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "cells": [
            {
                "cell_type": kind,
                "metadata": {},
                "source": source,
                **(unexecuted if kind == "code" else {}),
            }
            for kind, source in cells
        ],
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
