"""Tells a move whose end the add-on could not have seen from one whose end it missed."""

from harness.gmail import ALL_MAIL
from harness.sandbox import Sandbox

UNSEEN = "Thunderbird reported the move"
"""How the add-on words either."""
UNFORESEEN = """desk.planOf(id).then(({ items, goals }) => items
    .filter(({ reason, cautions }) => reason === "notSeen" && !cautions.includes("filtered"))
    .map(({ message, section }) => [message.folderId, message.messageId, goals[section].path]))"""


def has_a_cause(sandbox: Sandbox, request_id: str) -> bool:
    """A filter that the plan told of can file mail before Thunderbird lists it. And Gmail ignores
    the move of a copy that an earlier change has outdated, by taking its label or giving it anew.
    Only in All Mail does the server show that a copy was no such one."""
    gmail = sandbox.gmail
    for folder, message, goal in sandbox.background.eval(UNFORESEEN, id=request_id):
        account, _, source = folder.partition("://")
        labelled = source == ALL_MAIL and goal.removeprefix("/") in gmail.labels(message)
        if account != gmail.account or labelled:
            return False
    return True
