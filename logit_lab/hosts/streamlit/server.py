"""Starts Streamlit on the app."""

from pathlib import Path

from streamlit.web import cli


def run_server(flags: list[str]) -> None:
    # app.py and .streamlit/ are inside a wheel's package, and beside a checkout's.
    package = Path(__file__).parents[2]
    directory = package / "site" if (package / "site").is_dir() else package.parent
    cli.main(["run", str(directory / "app.py"), *flags], prog_name="streamlit")
