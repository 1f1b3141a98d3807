"""A scripted agent and person go through the product once, on the sample mailbox."""

from collections.abc import Callable
from pathlib import Path

from harness.errors import HarnessError
from harness.page import Page
from harness.sandbox import Sandbox
from harness.user.hand import COMPOSER, REVIEW


def play(sandbox: Sandbox, pictures: Path, say: Callable[[str], None]) -> None:
    agent, user = sandbox.agent(name="Demo agent"), sandbox.user

    def picture(name: str, page: Page, ready: str) -> None:
        page.hover(ready)
        page.screenshot(pictures / name)
        say(f"        saved {pictures / name}")

    news = agent.call("search_messages", **{"from": "news.example"})["messages"]
    say(f"agent   finds {len(news)} newsletters and asks to move them to Trash")
    batch = {
        "message_ids": [row["id"] for row in news],
        "action": "trash",
        "reason": "Newsletters that you have not opened.",
    }
    request = agent.start("request_cleanup", batches=[batch])
    picture("review.png", sandbox.page(REVIEW), "#allow[aria-disabled=false]")
    user.allow()
    say(f"person  clicks Allow: {request.result()['status']}")

    history = sandbox.open_page("ui/history.html")
    picture("history.png", history, "button")
    history.close()

    question = agent.call("search_messages", query="confirm figures")["messages"][0]
    reply = "Hello Ada,\n\nThe figures are right. Let us book the survey for May."
    opened = agent.call("open_compose_for_review", reply_to_message_id=question["id"], body=reply)
    say(f"agent   prepares a reply to {question['subject']!r}: {opened['status']}")
    user.screenshot(pictures / "composer.png", COMPOSER)
    say(f"        saved {pictures / 'composer.png'}")
    user.send()
    trap = sandbox.trap
    say(f"person  clicks Send: the trap has {len(trap.messages)} message")
    say(f"SMTP connections: {trap.agent_connections} by the agent, {trap.user_connections} by them")
    if errors := sandbox.take_errors():
        raise HarnessError("Uncaught in the add-on:\n" + "\n".join(errors))
