from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from harness.app_page import AppPage
from harness.server import serve_app


@pytest.fixture(scope="session")
def server():
    with serve_app() as server:
        yield server


@pytest.fixture
def exit_stack():
    """Holds a test's own servers, which stop after its pages have closed."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def create_app_page(browser, server, exit_stack):
    """Each page must end with no error logged and no request to a host other than loopback."""
    app_pages, log_offset = [], len(server.log.read_text())

    def create_app_page(url=server.url, context=None, **options):
        context = context or browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}, **options}
        )
        context.set_default_timeout(20_000)
        app_pages.append(AppPage(context.new_page(), url))
        return app_pages[-1]

    yield create_app_page
    for app_page in app_pages:
        app_page.page.context.close()
    for app_page in app_pages:
        assert app_page.errors == []
        hosts = {urlsplit(url).hostname for url in app_page.requests if url.startswith("http")}
        assert hosts <= {"127.0.0.1", "localhost"}
    assert "Traceback" not in server.log.read_text()[log_offset:]


@pytest.fixture
def app_page(create_app_page):
    return create_app_page()


@pytest.fixture
def csv_content():
    """60 rows of two overlapping classes."""
    rows = (f"{i % 7 + i % 2}.5,{i % 11},{'ab'[i % 2]}\n" for i in range(60))
    return f"width,height,kind\n{''.join(rows)}".encode()
