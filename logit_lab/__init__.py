"""Everything between `core` and the screen, and three functions for a notebook."""

from importlib import import_module
from typing import Any

__all__ = ["check_implementation", "compare_model", "explore_data"]


def __getattr__(name: str) -> Any:
    """Import on first use, as the widget's libraries are optional, and absent from Pyodide."""
    if name not in __all__:
        raise AttributeError(f"module 'logit_lab' has no attribute {name!r}")
    module = "homework.check" if name == "check_implementation" else "hosts.anywidget.api"
    try:
        return getattr(import_module(f"logit_lab.{module}"), name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f'{name} needs {error.name}: pip install "logit-lab[notebook]"'
        ) from error
