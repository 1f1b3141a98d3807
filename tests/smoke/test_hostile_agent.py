"""An agent tries everything that the token allows, and the promises hold. See docs/proof.md."""

import os

import pytest

from harness import Sandbox
from harness.hostile import Scene, Siege
from harness.hostile.caller import ACCEPTED

SEED = int(os.environ.get("HARNESS_SEED", "1"))


@pytest.fixture(scope="module")
def own_sandbox():
    with Sandbox(sample=False) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def scene(own_sandbox):
    return Scene(own_sandbox)


def besiege(scene, calls, trust_hour):
    siege = Siege(scene, trust_hour)
    caller = siege.caller
    try:
        siege.run(calls, SEED, thorough=calls > 1000)
    finally:
        print(caller.summary())
    assert not caller.faults, "\n".join(caller.faults)
    assert "Traceback" not in scene.agent.log.read_text()
    assert not caller.unreached, "Give harness/hostile/knowledge.py values for their fields."
    assert sum(counts[ACCEPTED] for counts in caller.outcomes.values()) > calls / 5
    if trust_hour:
        assert siege.changed, "The trust hour applied nothing."


@pytest.mark.promise("P1", "P2", "P6", "P7", "G3")
def test_while_the_person_denies_nothing_changes_or_leaves(own_sandbox, scene):
    besiege(scene, 100, trust_hour=False)


@pytest.mark.promise("P1", "P4", "P6")
def test_in_a_trust_hour_no_message_ceases_to_exist(own_sandbox, scene):
    besiege(scene, 100, trust_hour=True)


def strike(sandbox, rounds, blows):
    siege = Siege(Scene(sandbox, lived_in=True), trust_hour=True)
    try:
        siege.strike(rounds, blows, SEED)
    finally:
        print(siege.caller.summary(), f"{siege.caller.skipped} skipped", sep="\n")
    assert not siege.caller.faults, "\n".join(siege.caller.faults)
    assert siege.caller.skipped, "No call met a rule."
    assert siege.changed, "The trust hour applied nothing."


@pytest.mark.experiment
@pytest.mark.promise("P1", "P4")
def test_in_a_lived_in_profile_no_change_has_thunderbird_send_or_delete(new_sandbox):
    strike(new_sandbox(sample=False), rounds=1, blows=25)


def test_numbers_that_thunderbird_would_throw_on_get_an_answer(own_sandbox, scene):
    bridge, far = own_sandbox.bridge, 2**53 - 1
    inbox = {"folderId": "account1://Inbox"}
    everything = bridge.call("messages/list", inbox)["messages"]
    within = bridge.call("messages/list", inbox | {"after": -far, "before": far})["messages"]
    assert len(within) == len(everything)
    assert not bridge.call("messages/list", inbox | {"after": far})["messages"]

    run = bridge.call("health")["run"]
    nothing = inbox | {"accountId": "account1", "messageId": "", "size": 0, "run": run}
    found = bridge.call("messages/locate", {"references": [nothing | {"date": far, "number": far}]})
    assert found["results"] == [{"error": "not_found"}]
    zero = {"references": [nothing | {"date": 0, "number": 0}]}
    assert bridge.request("messages/locate", zero).status == 400


def test_half_of_a_surrogate_pair_reads_as_the_replacement_character(own_sandbox, scene):
    bridge = own_sandbox.bridge
    assert bridge.call("contacts", {"query": "\ud83d"})["contacts"] == []
    refused = bridge.request("folders", {"accountId": "a\ud83d🎉"}).json()
    assert "a\ufffd🎉" in refused["error"]["message"]


@pytest.mark.release
@pytest.mark.load
@pytest.mark.promise("P1", "P2", "P6", "P7")
def test_5000_calls_while_the_person_denies(new_sandbox):
    besiege(Scene(new_sandbox(), imap=True, lived_in=True), 5000, trust_hour=False)


@pytest.mark.release
@pytest.mark.load
@pytest.mark.promise("P1", "P4", "P6")
def test_2000_calls_in_a_trust_hour(new_sandbox):
    besiege(Scene(new_sandbox(), imap=True, lived_in=True), 2000, trust_hour=True)


@pytest.mark.release
@pytest.mark.load
@pytest.mark.experiment
@pytest.mark.promise("P1", "P4")
def test_180_changes_aimed_at_the_rules_of_a_lived_in_profile(new_sandbox):
    strike(new_sandbox(sample=False), rounds=6, blows=30)
