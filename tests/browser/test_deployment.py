"""The app in another site's frame, behind a reverse proxy, and installed from its wheel."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from harness.file_server import serve_directory
from harness.install import find_nginx
from harness.server import ROOT, find_free_port, run_server_process, serve_app
from logit_lab.views.registry import PAGES


def test_an_upload_works_in_a_cross_site_iframe(app_page, exit_stack, tmp_path, csv_content):
    (tmp_path / "index.html").write_text(
        '<link rel="icon" href="data:,">'
        f'<iframe width="1200" height="700" src="{app_page.url}/data?embed=true"></iframe>'
    )
    port = find_free_port()
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(port)]
    exit_stack.enter_context(run_server_process(command, port, tmp_path))
    app_page.page.goto(f"http://localhost:{port}")  # a different site from 127.0.0.1
    frame = app_page.page.frame_locator("iframe")
    frame.locator("input[type=file]").set_input_files(
        {"name": "sizes.csv", "mimeType": "text/csv", "buffer": csv_content}
    )
    expect(frame.get_by_test_id("player")).to_contain_text("60 used")
    expect(frame.get_by_role("alert")).to_have_count(0)


def test_the_app_works_behind_nginx_under_a_sub_path(create_app_page, exit_stack, tmp_path):
    nginx = find_nginx()
    assert nginx, "nginx was not found. Run `python -m harness.install`."
    server = exit_stack.enter_context(serve_app("--server.baseUrlPath=lab"))
    port, location = find_free_port(), (ROOT / "deploy/nginx.conf").read_text()
    temporary_paths = "".join(
        f"{kind}_temp_path {tmp_path}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {temporary_paths} server {{ listen 127.0.0.1:{port};\n"
        f"{location.replace('8501', str(server.port))} }} }}"
    )
    command = [nginx, "-e", "stderr", "-c", str(tmp_path / "nginx.conf")]
    url = f"{exit_stack.enter_context(run_server_process(command, port)).url}/lab"
    app_page = create_app_page(url).open_path("data")
    assert "420,000 rows" in app_page.upload_file("big.csv", b"1,0\n2,1\n3,0\n" * 140_000).text
    assert (
        app_page.select_radio("Moons")
        .follow_link("Descent")
        .get_share_link()
        .startswith(f"{url}/?v=2&")
    )
    assert app_page.reload_page().click_button("Step forward").step == 1
    app_page.page.goto(url)  # with no trailing slash
    assert app_page.wait_until_idle().click_button("Step forward").step == 1
    assert {urlsplit(each).port for each in app_page.requests if each.startswith("http")} == {port}


def test_the_server_opens_a_browser_unless_it_is_headless(exit_stack, monkeypatch, tmp_path):
    os.mkfifo(pipe := tmp_path / "url")
    monkeypatch.setenv("BROWSER", f"sh -c 'echo %s > {pipe}'")
    reader = exit_stack.enter_context(subprocess.Popen(["cat", pipe], stdout=subprocess.PIPE))
    exit_stack.callback(reader.kill)
    with serve_app("--server.headless=false", "--server.baseUrlPath=lab") as server:
        assert reader.communicate(timeout=30)[0].decode() == f"{server.url}/lab\n"


def test_the_installed_wheel_serves_every_page_and_exports(create_app_page, exit_stack, tmp_path):
    def run_command(*arguments):
        return subprocess.check_output(arguments, cwd=tmp_path, text=True)

    run_command(sys.executable, "-m", "build", "-w", "-n", "-o", tmp_path, ROOT)
    venv.create(tmp_path / "env")
    python, program = tmp_path / "env/bin/python", tmp_path / "env/bin/logit-lab"
    run_command(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        *tmp_path.glob("*.whl"),
    )
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert tmp_path in Path(run_command(python, "-c", "import core; print(core.__file__)")).parents

    server = exit_stack.enter_context(serve_app(command=[str(program)], directory=tmp_path))
    app_page = create_app_page(server.url).open_path("?scene=step").click_button("Export")
    assert app_page.download_file("PNG").startswith(b"\x89PNG")
    app_page.press_key("Escape")
    for page in PAGES.values():
        expect(app_page.follow_link(page.title).page).to_have_title(f"{page.title} · Logit Lab")
        expect(app_page.page.locator(".plot").first).to_be_visible()
    assert "Network URL" not in server.log.read_text()

    run_command(program, "export", "step", "-o", "step.html")
    offline = create_app_page(tmp_path.as_uri(), offline=True).open_path("step.html")
    assert "0.6245" in offline.click_button("Step forward").text

    run_command(program, "export", "--site", "public")
    file_server = exit_stack.enter_context(serve_directory(tmp_path / "public"))
    phone = create_app_page(file_server.url, viewport={"width": 390, "height": 844}, has_touch=True)
    phone.open_path("?data=hours&lr=0.1").get_button("Step forward").tap()
    assert "0.6245" in phone.wait_until_idle().text
