"""Where the frontend's files are, and the Plotly script that draws its axes."""

import re
from collections.abc import Callable
from pathlib import Path

FRONTEND_DIRECTORY = Path(__file__).parent / "frontend"


def find_plotly_script() -> Path:
    """Return the plotly.js that ships inside the Python package, without importing the package."""
    from importlib.metadata import distribution  # here, as Pyodide's Python has no lazy imports

    return Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))


def read_installed_asset(name: str) -> str:
    """`name` is "plotly.min.js", or a path in `frontend/`."""
    path = find_plotly_script() if name == "plotly.min.js" else FRONTEND_DIRECTORY / name
    return path.read_text(encoding="utf-8")


def list_startup_modules(read_asset: Callable[[str], str] = read_installed_asset) -> list[str]:
    """Return the player and every module that it imports statically, directly or not."""
    names = ["player.js"]
    for name in names:
        imports = re.findall(r'^(?:import .*|\}) from "\./(.+)";$', read_asset(name), re.MULTILINE)
        names += [each for each in imports if each not in names]
    return names
