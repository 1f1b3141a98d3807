"""The build with no Experiment. `harness.smoke --build native` runs every other check on it."""

import psutil
import pytest

from harness import Attachment, letter, wait_for
from release.xpi import build_native_xpi, build_xpi
from tests.smoke.asking import Shelf, trash
from tests.smoke.installing import install_from_file
from tests.smoke.ruled import outcomes, unasked, warned

pytestmark = pytest.mark.transport

# Answers whether this Thunderbird knows the setting: 140 does not.
BLOCK_EXPERIMENTS = """
const name = "extensions.experiments.suppressed";
Services.prefs.setBoolPref(name, blocked);
return Services.prefs.prefHasDefaultValue(name);
"""


def hosts(sandbox):
    """`process_iter` leaves out one that ends while it is being looked at."""
    wanted = {"name": "draftsafe-host", "ppid": sandbox.thunderbird.pid}
    return [process for process in psutil.process_iter(list(wanted)) if process.info == wanted]


def test_switching_to_the_native_build_and_back_keeps_what_is_stored(new_sandbox, tmp_path):
    default = build_xpi(tmp_path / "default.xpi")
    sandbox = new_sandbox(xpi=default, sample=False)
    large = letter(
        "Scans", "See inside.", attachments=[Attachment("a.bin", bytes(range(256)) * 8192)]
    )
    sandbox.seeder.add("Inbox", large)
    agent = sandbox.agent()
    change = {"action": "create", "folder": "/", "new_name": "Before the switch"}
    asked = agent.start("request_folder_changes", changes=[change], account_id="account1")
    sandbox.user.allow()
    request = asked.result()
    (row,) = agent.call("search_messages", subject="Scans")["messages"]

    def all_is_kept():
        assert agent.call("get_request_status", request_id=request["requestId"]) == request
        assert agent.call("get_message", message_id=row["id"])["messages"][0]["subject"] == "Scans"

    if sandbox.chrome(BLOCK_EXPERIMENTS, blocked=True):
        wait_for(lambda: not sandbox.connection_file.exists(), "the add-on to be blocked")
    prompt = install_from_file(sandbox, build_native_xpi(tmp_path / "native.xpi"))
    assert "unrestricted access" not in prompt
    sandbox.register_native_host()  # Late, so the add-on has to try again.
    wait_for(lambda: hosts(sandbox) and agent.call("check_connection")["connected"], "the host")
    assert sandbox.background.eval("'loopback' in messenger") is False
    all_is_kept()

    (first,) = hosts(sandbox)
    first.kill()
    wait_for(lambda: hosts(sandbox) not in ([], [first]), "another host")
    wait_for(lambda: agent.call("check_connection")["connected"], "the new host to answer")
    all_is_kept()

    sandbox.chrome(BLOCK_EXPERIMENTS, blocked=False)
    sandbox.install(default)
    wait_for(lambda: not hosts(sandbox), "the host to end")
    all_is_kept()


@pytest.mark.promise("P1", "P4")
def test_it_says_that_it_cannot_see_rules_and_trusts_only_after_a_tick(new_sandbox, tmp_path):
    sandbox = new_sandbox(xpi=build_native_xpi(tmp_path / "native.xpi"), sample=False)
    agent = sandbox.agent()
    shelf = Shelf(sandbox, agent)
    _, ids = shelf.fill(1)
    sandbox.rules.keep("account1://Archives", days=30)
    sandbox.user.trust()  # The person has a rule, so they do not tick.
    merge = {"action": "merge", "folder": shelf.id, "into": "inbox"}
    for tool, arguments in [
        ("request_trash", trash(*ids)),
        ("set_tags", {"message_ids": ids, "add": ["Later"]}),
        ("mark_read", {"message_ids": ids}),
        ("request_folder_changes", {"changes": [merge]}),
    ]:
        _, window = warned(sandbox, agent, tool, allow=False, **arguments)
        assert "cannot see your filters or retention settings" in window
    create = {"action": "create", "folder": shelf.id, "new_name": "Inner"}
    assert unasked(sandbox, agent, "request_folder_changes", changes=[create])["trustHour"]

    sandbox.user.end_trust()
    sandbox.rules.clear()
    assert unasked(sandbox, agent, "request_trash", **trash(*ids))["counts"]["applied"] == 1
    inbox = sandbox.pop.add(letter("Headers only"), headers_only=True)
    (row,) = wait_for(lambda: agent.call("search_messages", folder=inbox)["messages"])
    assert outcomes(agent.call("request_trash", **trash(row["id"]))) == {row["id"]: "skipped"}
