"""A folder loses its summary after it was listed and before it was read. Nothing tells of that."""

import pytest

from draftsafe.bridge import Failure
from draftsafe.index import Mailbox
from draftsafe.index.model.query import Criteria
from draftsafe.index.services import coverage
from draftsafe.index.services.matches import Matches
from harness import letter, wait_for
from tests.unit.fake_thunderbird import FakeThunderbird
from tests.unit.test_index_upkeep import build


@pytest.fixture
def thunderbird():
    fake = FakeThunderbird()
    for name in ("Lost", "Sound"):
        fake.add(name, letter(name, "A numbat."))
    return fake


@pytest.fixture
def mailbox(thunderbird, tmp_path):
    mailbox = Mailbox(thunderbird, tmp_path / "mail", index=True)
    mailbox.consult(lambda view: view.list_folders(view.tree.real, 60))
    thunderbird.without_summary.add("Lost")
    yield mailbox
    mailbox.close()


def test_the_index_goes_on_without_it_and_reads_it_once_it_is_mended(thunderbird, mailbox):
    status = build(mailbox).status()
    assert (status["state"], status["indexed"], status["total"]) == ("ready", 1, 2)
    assert "cannot list a://Lost." in status["problem"]

    thunderbird.without_summary.clear()
    thunderbird.add("Lost")
    status = build(mailbox).status()
    assert (status["indexed"], "problem" in status) == (2, False)


def test_the_search_that_comes_upon_it_goes_on_and_names_it(mailbox):
    def search(view):
        hits = Matches(view, Criteria(query="numbat")).everything()
        return len(hits), [gap["folders"] for gap in coverage.of_failed(view, view.tree.real)]

    assert [mailbox.consult(search) for _ in range(2)] == [(1, [["a://Lost"]])] * 2


def test_a_failure_of_the_build_does_not_hide_it(thunderbird, mailbox):
    def refuse(route, _):
        if route == "messages/raw":
            raise Failure("failed", "The disk is failing.", "Ask the person.")

    thunderbird.add("Lost")
    thunderbird.before_call = refuse
    mailbox.start()
    wait_for(lambda: "The disk is failing." in mailbox.status().get("problem", ""))
    assert "cannot list a://Lost." in mailbox.status()["problem"]
