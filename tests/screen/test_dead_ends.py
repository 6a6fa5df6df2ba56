"""Every request ends in a page or a message, and names stay distinguishable."""

import pytest
from driver import Driver

from logit_lab.analysis.resources import ResourceLimits
from logit_lab.protocol.blocks import Plot
from logit_lab.session.session import HostOptions
from logit_lab.views.registry import PAGES

TABS = [(slug, tab) for slug, page in PAGES.items() for tab in page.tabs if slug != "digits"]
EXTREME_QUERIES = [
    "probe=1e100,-1e100&degree=5&lam=1",
    "probe=1e100,1e100&w=1e9,-1e9,1e9&init=typed&start=1e9,-1e9,1e9&lr=1e6&lam=1e12"
    "&wbx=100,100,100&z=20,-20&shift=20&temp=0.1&pw=1e9&pl=1e12&wb=8,-8",
    "w=1e-300,5e-324,1e9&lr=1e-300&wbx=1e-320,-100,100&z=-20,-20&shift=-20&temp=0.1",
]
LONG_NAMES = ["Diabetes mellitus type 1", "Diabetes mellitus type 2", "Diabetes mellitus type 3"]


@pytest.mark.parametrize("query", EXTREME_QUERIES, ids=["probe", "large", "small"])
@pytest.mark.parametrize(("slug", "tab"), [*TABS, ("data", "")])
def test_extreme_values_give_a_page(slug, tab, query):
    driver = Driver(f"/{slug}?view={tab}&data=blobs&m=20&steps=10&step=3&{query}")
    assert driver.list_blocks(Plot)
    assert [notice for notice in driver.notices if "its score overflows" not in notice] == []


def test_overflowing_probe_is_refused_by_name():
    driver = Driver("/evaluate?view=predict&data=blobs&degree=5&lam=1").type_value("x₁", "1e100")
    assert driver.notices[0].startswith("The point is too far from the data")
    assert driver.settings.view.probe == ()


@pytest.mark.parametrize(
    "page", ["/?", "/loss?view=likelihood&", "/boundary?view=descend&", "/softmax?view=two&"]
)
def test_automatic_run_length_fits_the_work_limit(page):
    host = HostOptions(ResourceLimits(max_operations=2.5e7))
    driver = Driver(f"{page}data=blobs&classes=3", host)
    assert driver.notices == []
    assert 1 <= driver.response.timeline.values[-1] < 200


@pytest.mark.parametrize(
    ("slug", "tab"),
    [("descent", "loss"), ("softmax", "regions"), ("evaluate", "classes"), ("data", "")],
)
def test_truncated_names_stay_distinct(slug, tab):
    rows = [f"{i * 1.5},{i * 7 % 5},{LONG_NAMES[i % 3]}" for i in range(30)]
    driver = Driver("/data").upload("\n".join(["u,v,kind", *rows]).encode())
    driver.navigate(slug).change(active_tab=tab)
    assert [name for name in LONG_NAMES if name[-6:] not in driver.text] == []
