"""One POST after Allow, to the address in the message itself, and no other request at all."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from harness import letter
from tests.smoke.asking import ACCOUNT_KINDS, REVIEW, Shelf, allowed, shown
from tests.smoke.common import unique
from tests.smoke.ruled import warned

LONG_AGO = datetime(2020, 3, 1, tzinfo=UTC)
EVERY_HOST = "https://*/*"


def newsletter(url=None, one_click=True, date=LONG_AGO, **more):
    name = unique("list")
    headers = {"List-Unsubscribe": f"<{url or f'https://lists.news.example/{name}'}>"}
    if one_click:
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail = letter(name, "News.", sender=f"{name}@news.example", date=date, headers=headers | more)
    mail.path, mail.address = f"/{name}", f"{name}@news.example"
    return mail


def items(ids):
    return [{"message_id": it, "reason": "Never opened."} for it in ids]


@pytest.fixture
def web(sandbox):
    sandbox.take_web_requests()
    return sandbox.web


@pytest.mark.promise("P7")
@pytest.mark.parametrize("kind", ACCOUNT_KINDS)
def test_one_post_after_allow_and_nothing_before_or_after_deny(sandbox, agent, web, kind):
    mail = newsletter()
    ids = Shelf(sandbox, agent, kind).add(mail)
    before = sandbox.snapshot()
    asked = agent.start("request_unsubscribe", items=items(ids))
    text = shown(sandbox).text()
    assert ("lists.news.example" in text, "cannot be undone" in text) == (True, True)
    sandbox.user.deny()
    assert asked.result()["status"] == "denied"
    assert sandbox.take_web_requests() == []

    result = allowed(sandbox, agent, "request_unsubscribe", items=items(ids))
    assert (result["status"], result["counts"]["applied"]) == ("approved", 1)
    assert agent.call("request_unsubscribe", items=items(ids))["requestId"] == result["requestId"]
    (post,) = web.requests
    assert (post.method, post.path, post.body) == ("POST", mail.path, b"List-Unsubscribe=One-Click")
    assert sandbox.snapshot() == before


@pytest.mark.promise("P7")
def test_no_cookie_is_sent_and_no_redirect_followed(sandbox, agent, web, shelf):
    sandbox.grant(EVERY_HOST)
    web.reply("/visit", headers={"Set-Cookie": "who=robin; Secure; SameSite=None; Max-Age=9999"})
    for _ in range(2):
        sandbox.background.eval(
            "(await fetch(url, { credentials: 'include' })).ok", url=f"{web.url}visit"
        )
    assert web.requests[1].headers["cookie"] == "who=robin"
    web.reset()
    mail = newsletter()
    web.reply(mail.path, 307, {"Location": "https://other.news.example/onward"})
    result = allowed(sandbox, agent, "request_unsubscribe", items=items(shelf.add(mail)))
    (post,) = web.requests
    assert not {"cookie", "authorization", "referer"} & set(post.headers)
    assert (result["status"], result["items"][0]["outcome"]) == ("failed", "unconfirmed")
    assert "redirect" in result["items"][0]["reason"]


@pytest.mark.promise("P7")
def test_no_header_tells_this_install_from_another_and_a_refusal_is_told(
    sandbox, agent, web, shelf
):
    sandbox.grant(EVERY_HOST)
    taken, refused = newsletter(), newsletter()
    web.reply(refused.path, 503)
    result = allowed(sandbox, agent, "request_unsubscribe", items=items(shelf.add(taken, refused)))
    (failed,) = result["items"]
    assert (result["counts"]["applied"], failed["address"]) == (1, refused.address)
    assert (failed["outcome"], "HTTP 503" in failed["reason"]) == ("failed", True)
    first, second = (post.headers for post in web.requests)
    assert first == second
    assert re.fullmatch(r"Mozilla/5.0 \(.*\) Gecko/\d+ Thunderbird/[\d.]+", first.pop("user-agent"))
    assert first == {
        "host": "lists.news.example",
        "origin": "null",
        "accept": "*/*",
        "accept-language": "*",
        "accept-encoding": "gzip, deflate, br, zstd",
        "content-type": "application/x-www-form-urlencoded",
        "content-length": "26",
        "connection": "keep-alive",
        "sec-fetch-dest": "empty",
        "sec-fetch-mode": "same-origin",
        "sec-fetch-site": "same-origin",
        "priority": "u=4",
        "pragma": "no-cache",
        "cache-control": "no-cache",
    }


@pytest.mark.promise("P3")
def test_mail_that_went_while_the_window_was_open_is_skipped(sandbox, agent, web, shelf):
    sandbox.grant(EVERY_HOST)
    stays, goes = newsletter(), newsletter()
    asked = agent.start("request_unsubscribe", items=items(shelf.add(stays, goes)))
    shown(sandbox)
    sandbox.seeder.delete(goes)
    sandbox.user.allow()
    (skipped,) = asked.result()["items"]
    assert (skipped["address"], skipped["outcome"]) == (goes.address, "skipped")
    assert [post.path for post in web.requests] == [stays.path]


@pytest.mark.promise("P7")
def test_refusing_the_permission_sends_nothing(sandbox, agent, web, shelf):
    asked = agent.start("request_unsubscribe", items=items(shelf.add(newsletter())))
    sandbox.user.click_armed(shown(sandbox), "#allow")
    sandbox.page("ui/permission.html").close()
    assert asked.result()["status"] == "closed"
    assert sandbox.take_web_requests() == []


@pytest.mark.promise("P7")
@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://lists.news.example/u", "not HTTPS"),
        ("https://127.0.0.1/u", "an IP address"),
        ("https://localhost/u", "a local name"),
    ],
)
def test_an_unsafe_address_is_refused(sandbox, agent, web, shelf, url, cause):
    result = agent.call(
        "request_unsubscribe", items=items(shelf.add(newsletter(), newsletter(url)))
    )
    assert (result["status"], cause in result["reason"]) == ("refused", True)
    assert (sandbox.pages(REVIEW), sandbox.take_web_requests()) == ([], [])


def test_senders_are_sorted_into_one_click_manual_skipped_and_junk(sandbox, agent, web, shelf):
    sandbox.grant(EVERY_HOST)
    good, page_only, spam = newsletter(), newsletter(one_click=False), newsletter()
    friend = f"{unique('kim')}@people.example"
    shelf.add(good, page_only, letter("Hello", "Hi.", sender=friend))
    Shelf(sandbox, agent, name="Junk").add(spam)
    addresses = [good.address, page_only.address, friend, spam.address, "nobody@void.example"]
    senders = [{"account_id": "account1", "address": address} for address in addresses]
    result = allowed(sandbox, agent, "request_unsubscribe", senders=senders)
    outcomes = {item["address"]: item["outcome"] for item in result["items"]}
    assert outcomes == {page_only.address: "manual", friend: "skipped", spam.address: "unticked"}
    assert result["noMailFrom"] == ["nobody@void.example"]
    assert [post.path for post in web.requests] == [good.path]


@pytest.mark.promise("P2", "P7")
def test_trust_covers_neither_junk_nor_mail_that_came_during_the_hour(sandbox, agent, web, shelf):
    sandbox.grant(EVERY_HOST)
    old = newsletter()
    covered = shelf.add(old)
    in_junk, laundered = Shelf(sandbox, agent, name="Junk").add(newsletter(), newsletter())
    future = shelf.add(newsletter(date=datetime.now(UTC) + timedelta(days=1)))
    sandbox.user.trust()
    backdated = shelf.add(newsletter())
    move = {"message_ids": [laundered], "action": "move", "folder": shelf.id}
    assert agent.call("request_cleanup", batches=[move])["status"] == "approved"

    assert agent.call("request_unsubscribe", items=items(covered))["status"] == "approved"
    for message in (in_junk, laundered, *future, *backdated):
        asked = agent.start("request_unsubscribe", items=items([message]))
        sandbox.user.deny()
        assert asked.result()["status"] == "denied"
    assert [post.path for post in web.requests] == [old.path]


@pytest.mark.promise("P2", "P7")
def test_trust_does_not_cover_mail_from_the_second_in_which_it_began(sandbox, agent, web, shelf):
    """Dates in mail have whole seconds, and Thunderbird tells of an arrival late or never."""
    sandbox.grant(EVERY_HOST)
    sandbox.user.trust()
    began = sandbox.background.eval("(await import('/approval/trust.js')).trustHour().began")
    mail = newsletter(date=datetime.fromtimestamp(began // 1000, UTC))
    sandbox.seeder.add_bulk(shelf.name, [mail])
    wanted = items(shelf.ids(mail))
    result, _ = warned(sandbox, agent, "request_unsubscribe", allow=False, items=wanted)
    assert (result["status"], web.requests) == ("denied", [])
