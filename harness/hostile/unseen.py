"""Tells a move whose end the add-on could not have seen from one whose end it missed."""

from harness.sandbox import Sandbox

UNSEEN = "Thunderbird reported the move"
"""How the add-on words either."""
UNFORESEEN = """(await desk.planOf(id)).items
    .filter(({ reason, cautions }) => reason === "notSeen" && !cautions.includes("filtered"))
    .map(({ message }) => message)"""


def has_a_cause(sandbox: Sandbox, request_id: str) -> bool:
    """Either the plan said that a filter would touch the mail, which it can do before Thunderbird
    lists it. Or Gmail does not have the copy: a move of another can have taken its label."""
    for message in sandbox.background.eval(UNFORESEEN, id=request_id):
        account, _, name = message["folderId"].partition("://")
        if account != sandbox.gmail.account or name in sandbox.gmail.labels(message["messageId"]):
            return False
    return True
