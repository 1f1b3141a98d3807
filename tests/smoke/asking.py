"""What the checks of requests share: fresh mail in a local or an IMAP account, and History."""

from harness import letter, wait_for
from harness.user.hand import REVIEW
from tests.smoke.common import unique

ACCOUNT_KINDS = ["local", "imap"]


class Shelf:
    """A new folder, and the mail that a check puts in it."""

    def __init__(self, sandbox, agent, kind="local", name=None):
        self.sandbox, self.agent, self.kind = sandbox, agent, kind
        self.name = name or unique("Shelf")
        self.store = sandbox.imap if kind == "imap" else sandbox.seeder
        self.id = self.store.folder(self.name)
        self.account = self.id.partition(":")[0]

    def add(self, *mail, **state):
        """Gives the agent's IDs for those letters."""
        self.store.add(self.name, *mail, **state)
        return self.ids(*mail)

    def fill(self, count):
        mail = [letter(unique("Note "), "Words.") for _ in range(count)]
        return mail, self.add(*mail)

    def ids(self, *mail):
        def found():
            rows = self.agent.call("search_messages", folder=self.id, limit=100)["messages"]
            by_header = {row["messageId"]: row["id"] for row in rows}
            ids = [by_header.get(message.message_id) for message in mail]
            return None not in ids and ids

        return wait_for(found, "the mail to be found")

    def beside(self, name):
        return f"{self.account}://{name}"


def trash(*ids, **more):
    return {"batches": [{"message_ids": list(ids), "action": "trash", **more}]}


def shown(sandbox):
    """The review window, once it shows its plan."""
    review = sandbox.page(REVIEW)
    wait_for(lambda: review.text("#expires"), "the plan")
    return review


def allowed(sandbox, agent, tool, **arguments):
    asked = agent.start(tool, **arguments)
    wait_for(lambda: asked.done() or sandbox.pages(REVIEW), "the review window")
    assert not asked.done(), asked.result()
    sandbox.user.allow()
    return asked.result()


def undo(sandbox, result):
    """Clicks Undo in History, and gives what the page then says."""
    history = sandbox.open_page("ui/history.html")
    history.click(f'[data-request="{result["requestId"]}"] .undo')
    said = wait_for(lambda: history.text("#said"), "Undo to end")
    history.close()
    return said
