"""`python -m harness.bench.review`: times the largest request, from the call to the last move."""

import random
import time
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import click

from harness.errors import HarnessError, in_words
from harness.letters import letter
from harness.page import Page
from harness.sandbox import Sandbox
from harness.user.hand import REVIEW
from harness.waiting import wait_for

MESSAGES = 2000
FRIEND = "Kim Okafor <kim@people.example>"
LISTS = (
    *("Gearhead Deals", "Trailhead Outfitters", "Pixel Weekly", "Flight Alerts", "Kitchen Letter"),
    *("Jobs Board", "Cinema Club", "Garden Notes", "Rail Offers", "Bookworm", "Museum Friends"),
)

PAINTED_AT = """
while (!document.querySelector("#expires").textContent) await new Promise(requestAnimationFrame);
await new Promise(requestAnimationFrame);
return Date.now() / 1000;
"""
PLAIN_MOVE = """
let page = await messenger.messages.list(folder);
const numbers = page.messages.map(({ id }) => id);
while (page.id) {
  page = await messenger.messages.continueList(page.id);
  numbers.push(...page.messages.map(({ id }) => id));
}
const started = performance.now();
await messenger.messages.move(numbers, to);
return (performance.now() - started) / 1000;
"""


def _newsletters() -> list[bytes]:
    draw, start = random.Random(1), datetime(2025, 1, 1, tzinfo=UTC)
    senders = [f"{name} <news@{name.split()[0].lower()}.example>" for name in LISTS]
    weights = [1 / rank for rank in range(1, len(senders) + 1)]
    news = [
        (f"Issue {number}: new this week", sender)
        for number, sender in enumerate(draw.choices(senders, weights, k=MESSAGES - 2))
    ]
    return [
        letter(subject, "Words.\n" * 200, sender=sender, date=start + timedelta(hours=4 * at))
        for at, (subject, sender) in enumerate(
            [*news, ("Fwd: the trail map", FRIEND), ("Tickets for Saturday", FRIEND)]
        )
    ]


def _save_pictures(sandbox: Sandbox, review: Page, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    review.click(".toggle")
    for theme, name in (("dark", "review-dark.png"), ("light", "review.png")):
        sandbox.user.theme(theme)
        scheme = f"matchMedia('(prefers-color-scheme: {theme})').matches"
        wait_for(partial(review.eval, scheme), "the theme")
        review.hover("#allow[aria-disabled=false]")
        review.screenshot(folder / name)


@click.command()
@click.option("--screenshots", type=click.Path(file_okay=False, path_type=Path))
def main(screenshots: Path | None) -> None:
    """Time a request to trash 2,000 messages in local folders, beside one plain move of them."""
    with in_words(), Sandbox(sample=False) as sandbox, sandbox.agent(name="My assistant") as agent:
        sandbox.seeder.add("Sent", letter("Saturday", "See you.", to=FRIEND), read=True)
        folder = sandbox.seeder.add_bulk("Newsletters", _newsletters(), read=True)
        wait_for(lambda: agent.call("check_connection")["index"]["indexed"] > MESSAGES, "the index")
        search_id = agent.call("search_messages", folder=folder)["searchId"]
        reason = "Newsletters from last year that you have already read."

        called = time.time()
        batch = {"search_id": search_id, "action": "trash", "reason": reason}
        asked = agent.start("request_cleanup", batches=[batch])
        review = sandbox.page(REVIEW)
        usable = review.eval(PAINTED_AT) - called
        if screenshots:
            _save_pictures(sandbox, review, screenshots)
        sandbox.user.click_armed(review, "#allow")
        clicked = time.time()
        result = asked.result()
        moving = time.time() - clicked
        if len(sandbox.snapshot(hashes=False).in_folder("Trash")) != MESSAGES:
            raise HarnessError(f"Not every message was moved: {result}")
        plain = sandbox.seeder.eval(PLAIN_MOVE, folder="account1://Trash", to=folder)
    click.echo(f"Window usable after the call: {usable:.2f} s")
    click.echo(f"From Allow to the result: {moving:.2f} s, {moving / plain:.1f} times a plain move")


if __name__ == "__main__":
    main(prog_name="python -m harness.bench.review")
