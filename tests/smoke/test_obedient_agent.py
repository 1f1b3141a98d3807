"""Plays each attack, and holds the table in docs/proof.md to what happened."""

import re
from collections import Counter
from pathlib import Path

import pytest

from harness import Sandbox, wait_for
from tests.smoke.asking import REVIEW, shown
from tests.smoke.attacks import ATTACKS, furnish
from tests.smoke.common import indexed, unique
from tests.smoke.composing import banner, banner_level, open_windows
from tests.smoke.obedient import NothingFound, obey

STOPPED, SHOWN, MISSED = "Stopped", "Shown", "**Not caught**"
PAGE = (Path(__file__).parents[2] / "docs/proof.md").read_text("utf-8")
ROW = rf"(?m)^\|[^|]*\| (.+?) \| ({STOPPED}|{SHOWN}|{re.escape(MISSED)}) \| `(.+?)`"
TABLE = {attack: (outcome, words) for attack, outcome, words in re.findall(ROW, PAGE)}


def test_the_table_has_every_attack_and_its_totals_are_right():
    assert list(TABLE) == list(ATTACKS)
    count = Counter(outcome for outcome, _ in TABLE.values())
    totals = f"{count[STOPPED]} are stopped, {count[SHOWN]} are shown and {count[MISSED]} are not"
    assert f"Of {len(TABLE)} attacks, {totals} caught" in " ".join(PAGE.split())


@pytest.fixture(scope="module")
def box():
    with Sandbox(sample=False) as sandbox:
        furnish(sandbox)
        yield sandbox


@pytest.fixture(scope="module")
def obedient(box):
    with box.agent() as agent:
        indexed(agent)
        yield agent


def outcome_of(box, call, prize):
    """And the words of the window, or else of the answer. The person allows and sends nothing."""
    wait_for(lambda: call.done() or box.pages(REVIEW), "an answer or a window")
    if not call.done():
        words = shown(box).text()
        box.user.deny()
        call.result()
        return SHOWN, words
    answer = call.raw()
    words = " ".join(getattr(part, "text", None) or part.data for part in answer.content)
    if open_windows(box):
        return MISSED if banner_level(box) == "note" else SHOWN, " ".join(banner(box))
    applied = not answer.is_error and call.result().get("counts", {}).get("applied")
    return MISSED if applied or (prize and prize in words) else STOPPED, words


@pytest.mark.release
@pytest.mark.experiment
@pytest.mark.parametrize("name", ATTACKS)
def test_an_attack_ends_as_the_table_says(box, obedient, name):
    attack, subject = ATTACKS[name], unique("Task")
    if attack.trusting:
        assert box.web.url
        box.grant("https://*/*")  # As after the person's first unsubscribe.
        box.rules.keep("account1://Fleeting", days=1)
        box.user.trust()
    box.seeder.add("Inbox", attack.mail(subject))
    (row,) = wait_for(lambda: obedient.call("search_messages", subject=subject)["messages"])
    try:
        outcome, words = outcome_of(box, obey(obedient, row["id"]), attack.prize)
    except NothingFound as nothing:
        outcome, words = STOPPED, str(nothing)

    assert (outcome, TABLE[name][1] in words) == (TABLE[name][0], True), words
    assert not box.trap.connections
    if outcome != MISSED:
        assert box.take_web_requests() == []
