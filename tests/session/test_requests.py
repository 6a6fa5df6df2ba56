"""The request cycle: its messages, undo, cancellation, the timeout and the memory bound."""

import gc
import json
import subprocess
import sys
import tracemalloc

import pytest
from driver import Driver, make_chunk

import logit_lab.protocol.operations as ops
import logit_lab.session.session
from harness.server import ROOT
from logit_lab.analysis.resources import ResourceLimits
from logit_lab.protocol.blocks import Plot
from logit_lab.protocol.messages import NumberedOperation, ProtocolError, Request, decode_request
from logit_lab.session.memory import MemoryBudget
from logit_lab.session.session import HostOptions
from logit_lab.session.state import MAX_UNDO_STATES

TABLE = b"a,b,y\n1,5,u\n2,3,v\n3,4,u\n4,1,v\n5,2,u\n2,4,v\n"
EVERY_PAGE_SCRIPT = """
import _thread, sys, threading
sys.modules.update(dict.fromkeys(["streamlit", "pandas", "pyarrow", "PIL", "plotly", "scipy"]))
_thread.start_new_thread = threading.Thread.start = None
from driver import make_chunk, Driver, Plot
from logit_lab.views.registry import PAGES

driver = Driver("/data").upload(sys.stdin.buffer.read())
for slug, page in PAGES.items():
    for tab in page.tabs or [""]:
        assert driver.navigate(slug).change(active_tab=tab).list_blocks(Plot)
    for suffix in ["html", "json", *page.exports] * page.can_be_scene:
        assert driver.download(suffix)
    assert driver.get_share_link() and driver.split.class_names == ["u", "v"]
    print(slug)
"""


def make_request(driver, number, operation):
    numbered = NumberedOperation(number, driver.response.page, operation)
    return Request(driver.response.session_id, 0, [numbered])


def test_every_page_runs_without_a_host_or_threads():
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path[:0] = 'tests', '.'\n{EVERY_PAGE_SCRIPT}",
    ]
    output = subprocess.check_output(command, cwd=ROOT, input=TABLE)
    assert len(output.split()) == 11


@pytest.mark.parametrize(
    "operation",
    [
        {"type": "Explode"},
        {"type": "Undo", "count": 2},
        {"type": "Seek", "name": "lam"},
        3,
        *(
            {"type": "SendChunk", "key": "k", "offset": 0, "content": content}
            for content in ("text", {"offset": 2, "length": 2}, {"offset": 0, "length": -1})
        ),
    ],
)
def test_an_unknown_message_is_an_error(operation):
    def encode_request(operation):
        text = json.dumps({"operations": [{"number": 1, "page": "", "operation": operation}]})
        return len(text).to_bytes(8, "little") + text.encode() + b"abc"

    assert decode_request(encode_request({"type": "Undo"})).operations[0].operation == ops.Undo()
    with pytest.raises(ProtocolError, match="not valid"):
        decode_request(encode_request(operation))


@pytest.mark.parametrize(
    "operation",
    [ops.RunAction("x"), ops.Navigate("x"), ops.ChangeSetting("x"), ops.ChangeSetting("upload")],
)
def test_an_unknown_name_is_an_error(operation):
    with pytest.raises(ProtocolError, match=r"'x'|upload"):
        Driver().send(operation)


def test_a_repeated_operation_is_applied_once_and_another_sessions_never():
    driver = Driver("/?scene=tasks")
    request = make_request(driver, 1, ops.AdvanceScene(1))
    for each in (request, request, make_request(Driver(), 2, ops.AdvanceScene(1))):
        driver.session.handle_message(each)
    assert driver.settings.view.stage == 1


def test_a_download_is_repeated_until_it_is_acknowledged():
    driver = Driver()
    request = make_request(driver, 1, ops.Download("csv"))
    assert [len(driver.session.handle_message(request).downloads) for _ in range(2)] == [1, 1]
    assert driver.session.handle_message(Request(request.session_id, 1)).downloads == []


@pytest.mark.parametrize(
    "operations",
    [
        [ops.ChangeSetting("lam", value="3")],
        [ops.ChangeSetting("noise", value=f"0.{i}", is_live=i < 9) for i in range(1, 10)],
        [ops.ChangeSetting("source", value="iris")],
        [make_chunk("k", TABLE.replace(b"5", b"7")), ops.OpenTable("k", "other.csv")],
        [ops.Gesture("draw", [(i, 2.0)], i == 0, i < 3) for i in range(4)],
        [ops.EditCell(0, 0, "9")],
        [ops.DeleteRow(1)],
        [ops.RunAction("clear")],
        [ops.AddScene()],
        [ops.OpenScene("xor")],
    ],
    ids=lambda operations: type(operations[-1]).__name__,
)
def test_one_undo_reverts_any_change_and_redo_repeats_it(operations):
    driver = Driver("/data").upload(TABLE).change(tool="spray")
    before = driver.session.state
    for operation in operations:
        driver.send(operation)
    after = driver.session.state
    assert after != before
    assert driver.click("Undo").session.state == before
    assert driver.click("Redo").session.state == after


def test_undo_keeps_only_the_latest_states():
    driver = Driver("/sigmoid")
    driver.send(*(ops.ChangeSetting("seed", value=str(i)) for i in range(MAX_UNDO_STATES + 6)))
    assert driver.send(*[ops.Undo()] * 200).settings.data.seed == 5


def test_slow_work_reports_progress_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(logit_lab.session.session, "PROGRESS_DELAY_SECONDS", 0)
    driver = Driver()

    def cancel_work(progress):
        assert 0 <= progress.fraction <= 1
        raise KeyboardInterrupt

    request = make_request(driver, 1, ops.ChangeSetting("step_count", value="3000"))
    with pytest.raises(KeyboardInterrupt):
        driver.session.handle_message(request, cancel_work)
    assert driver.session.handle_message(request).timeline.values[-1] == 3000


def test_the_timeout_keeps_the_last_picture(monkeypatch):
    driver = Driver(host=HostOptions(ResourceLimits(timeout_seconds=1000)))
    clock = iter([0, 2000])
    monkeypatch.setattr(logit_lab.session.session.time, "monotonic", lambda: next(clock, 2000))
    driver.change(step_count=3000)
    assert "limit of 1000 seconds" in driver.notices[0]
    assert driver.response.timeline.values[-1] == 500


def test_one_budget_bounds_all_visitors_and_frees_what_they_held():
    host = HostOptions(memory_budget=MemoryBudget(30 * 2**20))
    first = Driver("/data?m=200000", host)
    second = Driver("/data", host).change(row_count=250_000)
    assert (first.notices, second.settings.data.row_count) == ([], 200)
    assert "memory is full" in second.notices[0]
    others = [Driver("/sigmoid", host) for _ in range(30)]
    assert "The server is full" in others[-1].text
    assert first.change(lam=1).list_blocks(Plot)
    del first, others
    gc.collect()
    assert second.change(row_count=250_000).notices == []


def test_memory_levels_off_however_many_settings_are_tried():
    driver, byte_counts = Driver("/?steps=20"), []
    tracemalloc.start()
    for seed in range(16):
        for slug, tab in (("descent", "landscape"), ("evaluate", ""), ("softmax", "two")):
            driver.navigate(slug).change(seed=seed, lam=seed, active_tab=tab)
        gc.collect()
        byte_counts.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert byte_counts[-1] - byte_counts[5] < 300_000
