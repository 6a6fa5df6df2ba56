"""Assembles the site: a page for each address, and one directory of assets named by its content."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import core
import logit_lab
from logit_lab.assets import FRONTEND_DIRECTORY, find_plotly_script
from logit_lab.components.markup import render_html
from logit_lab.limits import InputError
from logit_lab.publishing.directory import check_site_directory, hash_files, replace_site
from logit_lab.publishing.runtime import (
    bundle_script,
    compress_asset,
    prepare_runtime,
    write_snapshot,
)
from logit_lab.session.gallery import SCENES_PATH
from logit_lab.settings.scenes import HOME_PAGE, Scene, encode_scenes
from logit_lab.views.registry import PAGES

HOST_DIRECTORY = Path(logit_lab.__file__).parent / "hosts" / "pyodide"
WORKER_MODULES = ("worker.js", "download.js", "runtime.js")
LECTURE_PREFIX = "lecture"
SERVER_ONLY = shutil.ignore_patterns(
    "__pycache__", "frontend", "streamlit", "anywidget", "homework", "cli", "site", "*.js", "*.css"
)


def write_site(scenes: Sequence[Scene], directory: Path, force: bool) -> None:
    """With `scenes`, the site opens on the first of them."""
    check_site_directory(directory, force)
    runtime = prepare_runtime()
    with tempfile.TemporaryDirectory() as temporary:
        sources, site = Path(temporary, "sources"), Path(temporary, "site")
        assets = site / "assets"
        _copy_app(sources, scenes)
        _write_scripts(assets, runtime)
        shutil.copytree(runtime / "assets", assets, dirs_exist_ok=True)
        _archive_sources(sources)
        write_snapshot(runtime, sources.parent, assets / "python")
        startup_files = set(assets.glob("python/*")) - set(assets.glob("python/deferred.*"))
        config: dict[str, Any] = {
            "startAddress": f"?scene={LECTURE_PREFIX}1" if scenes else "",
            "pythonBytes": sum(path.stat().st_size for path in startup_files),
            "previews": _write_previews(sources, assets / "previews"),
        }
        version = hashlib.sha256(repr(hash_files(assets)).encode()).hexdigest()[:12]
        assets = assets.rename(site / f"assets-{version}")
        for slug in PAGES:
            path = site / ("" if slug == HOME_PAGE else slug) / "index.html"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(_render_page(slug, assets, config).encode())
        paths = [path.removesuffix("index.html") for path in hash_files(site)]
        script = (HOST_DIRECTORY / "service-worker.js").read_text(encoding="utf-8")
        call = f'serveSite(self, "{version}", {json.dumps(paths)});\n'
        (site / "service-worker.js").write_text(script + call, encoding="utf-8")
        replace_site(site, directory)


def _copy_app(directory: Path, scenes: Sequence[Scene]) -> None:
    """The lecture joins the gallery of the copy, so that the app needs no other way to load it."""
    for package in (core, logit_lab):
        shutil.copytree(package.__path__[0], directory / package.__name__, ignore=SERVER_ONLY)
    gallery = json.loads(SCENES_PATH.read_bytes())
    gallery["scenes"][:0] = [
        scene
        | {
            "name": f"{LECTURE_PREFIX}{number}",
            "section": "This lecture",
            "playlist": LECTURE_PREFIX,
        }
        for number, scene in enumerate(json.loads(encode_scenes(scenes))["scenes"], start=1)
    ]
    (directory / "logit_lab" / "data" / SCENES_PATH.name).write_text(json.dumps(gallery))


def _write_scripts(assets: Path, runtime: Path) -> None:
    """The page runs a bundle. The frontend's own files are for the export of a web page."""
    ignored = shutil.ignore_patterns("*.d.ts", "mediabunny.js", "gifenc.js")
    shutil.copytree(FRONTEND_DIRECTORY, assets / "frontend", ignore=ignored)
    bundle_script(runtime, HOST_DIRECTORY / "page.js", host := assets / "hosts" / "pyodide")
    for name in (*WORKER_MODULES, "page.css"):
        shutil.copyfile(HOST_DIRECTORY / name, host / name)
    compress_asset(find_plotly_script().read_bytes(), assets / "plotly.min.js")


def _archive_sources(sources: Path) -> None:
    with ZipFile(sources.with_suffix(".zip"), "w") as archive:
        for path in hash_files(sources):
            archive.writestr(path, (sources / path).read_bytes())


def _write_previews(sources: Path, directory: Path) -> object:
    command = [sys.executable, "-E", "-m", "logit_lab.publishing.previews", str(directory)]
    result = subprocess.run(command, cwd=sources, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise InputError(result.stderr.strip().rpartition("\n")[2].removeprefix("Error: "))
    return json.loads(result.stdout)


def _render_page(slug: str, assets: Path, config: dict[str, Any]) -> str:
    root = "./" if slug == HOME_PAGE else "../"
    frontend, host = (f"{root}{assets.name}/{name}/" for name in ("frontend", "hosts/pyodide"))
    modules = [host + path.name for path in sorted(assets.glob("hosts/pyodide/chunk-*.js"))]
    address = config["startAddress"] if slug == HOME_PAGE else f"{slug}/"
    preview = f"{root}{assets.name}/previews/{config['previews']['byAddress'][address]}.bin"
    styles = (f"{frontend}player.css", f"{frontend}font.css", f"{host}page.css")
    return render_html(
        t'<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        t'<title>{PAGES[slug].title} · Logit Lab</title><link rel="icon" '
        t'href="{frontend}icon.svg">\n'
        t"{[t'<link rel="stylesheet" href="{url}">\n' for url in styles]}"
        t"{[t'<link rel="modulepreload" href="{url}">\n' for url in modules]}"
        t'<script type="module" src="{host}page.js"></script>\n'
        t'<link rel="preload" as="fetch" crossorigin href="{preview}">\n'
        t'<link rel="preload" as="font" crossorigin fetchpriority="low" '
        t'href="{frontend}vendor/source-sans.woff2">\n'
        t'<main data-config="{json.dumps(config | {"root": root}, separators=(",", ":"))}">'
        t"<noscript>Logit Lab needs JavaScript.</noscript></main>\n</html>\n"
    ).html
