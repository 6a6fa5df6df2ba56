"""On a server, sessions read the gallery's results."""

import pytest

from logit_lab.analysis import problems, training
from logit_lab.protocol.messages import NumberedOperation, Request, encode_message
from logit_lab.protocol.operations import ChangeSetting
from logit_lab.session.gallery import GALLERY_RESULTS, build_gallery, get_built_in_scenes
from logit_lab.session.session import HostOptions, Session


def open_session(name, shared_results):
    build_gallery()
    index = get_built_in_scenes()[name].question_index
    session = Session(f"/?scene={name}&stage={index}", HostOptions(shared_results=shared_results))
    session.session_id = "same"
    return session


@pytest.mark.parametrize("name", ["spam", "lasso", "landscape"])
def test_a_scene_is_not_computed_again_and_looks_the_same(name, monkeypatch):
    expected = encode_message(open_session(name, None).handle_message(Request()))
    monkeypatch.delattr(problems, "prepare_problem")
    monkeypatch.delattr(training, "train")
    assert encode_message(open_session(name, GALLERY_RESULTS).handle_message(Request())) == expected


def test_a_visitors_results_are_not_shared():
    def list_shared_keys():
        return [key for entries in GALLERY_RESULTS._entries.values() for key in entries]

    session = open_session("landscape", GALLERY_RESULTS)
    expected, first = list_shared_keys(), session.handle_message(Request())
    change = NumberedOperation(1, first.page, ChangeSetting("learning_rate", value="0.0123"))
    response = session.handle_message(Request(session.session_id, 0, [change]))
    assert "lr=0.0123" in response.address
    assert list_shared_keys() == expected
