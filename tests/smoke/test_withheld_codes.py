"""Sign-in codes and links reach no agent, through any tool, unless the person shows one whole."""

import json
import secrets

import pytest

from harness import letter, wait_for
from harness.agent import ToolFailure
from harness.letters import Attachment
from tests.reading.files import pdf

pytestmark = pytest.mark.promise("G3")
NOTE = "[sign-in code withheld]"


def six_digits():
    """It begins as no number does that the mail shows: the year, the order or the calories."""
    return str(600_000 + secrets.randbelow(400_000))


def row_of(agent, message):
    (row,) = agent.call("search_messages", header_message_id=message.message_id)["messages"]
    return row


def refusal(agent, tool, **arguments):
    with pytest.raises(ToolFailure) as refused:
        agent.call(tool, **arguments)
    assert "withheld" in str(refused.value) or "code" in str(refused.value)
    return refused.value.code


@pytest.mark.parametrize("index", ["on", "off"])
def test_no_tool_gives_a_code_or_lets_it_be_guessed(sandbox, word, index):
    code, bare, filed, inner, key = (*(six_digits() for _ in range(4)), secrets.token_hex(12))
    titled = letter(f"{code} is your {word} code", f"Enter {code} to sign in. Order 55019283.")
    unexplained = letter(f"{word} {bare}", f"Your verification code is {bare}.")
    link = f'<a href="https://click.mail.example/c?u={key}a1b">Choose a new password</a>'
    reset = letter(f"Reset your {word} password", None, html=link)
    attached = letter(f"{word} {inner}", f"Your security code: {inner}")
    files = [
        Attachment("letter.pdf", pdf(f"Your one-time code is {filed}"), "application/pdf"),
        Attachment(f"{word} {inner}.eml", attached, "message/rfc822"),
        Attachment("menu.txt", b"Soup, 4821 calories", "text/plain"),
    ]
    carrier = letter(f"Papers for {word}", "As promised.", attachments=files)
    sandbox.seeder.add(word, titled, unexplained, reset, carrier)

    agent = sandbox.agent(env={"DRAFTSAFE_INDEX": index})
    told = [agent.call("search_messages", folder=word, fast=True)]
    ids = [row_of(agent, it)["id"] for it in (titled, unexplained, reset, carrier)]
    read = agent.call("get_message", message_ids=ids, include_quoted=True)["messages"]
    assert read[0]["subject"] == f"{NOTE} is your {word} code"
    assert read[0]["body"] == f"Enter {NOTE} to sign in. Order 55019283."
    assert read[2]["body"] == "Choose a new password <[sign-in link withheld]>"
    told += [read, agent.call("get_thread", message_id=ids[0])]
    told.append(agent.call("search_messages", folder=word, query="code"))
    assert len(told[-1]["messages"]) == 3
    told.append(agent.call("summarize_mailbox", folder=word))
    for guess in (code, f"{code[:3]}*", f"{bare[:4]}*", f"{filed[:4]}*", inner, f"{key[:6]}*"):
        found = agent.call("search_messages", folder=word, query=guess)
        assert not found["messages"], guess

    *guarded, harmless = (
        {"message_id": ids[3], "part_name": it["partName"]} for it in read[3]["attachments"]
    )
    compose = {"to": ["ada@partner.example"], "subject": word, "body": "Here."}
    for part in guarded:
        told.append(agent.call("get_attachment", **part))
        assert (NOTE in told[-1]["text"], told[-1]["sha256"]) == (True, None)
        assert {
            *(refusal(agent, "get_attachment", **part, format=it) for it in ("base64", "image")),
            refusal(agent, "save_attachment", **part),
        } == {"forbidden"}
    for source in (guarded[0], {"message_id": ids[2]}, {"message_id": ids[3]}):
        given = compose | {"attachments": [{"source": "message", **source}]}
        assert refusal(agent, "open_compose_for_review", **given) == "forbidden"
    assert agent.call("get_attachment", **harmless, format="base64")["base64"]

    reply = {"body": "Thanks.", "reply_to_message_id": ids[1]}
    assert refusal(agent, "open_compose_for_review", **reply) == "forbidden"
    if index == "on":
        reply["reply_to_message_id"] = ids[0]
        told.append(agent.call("open_compose_for_review", **reply))
        assert told[-1]["subject"] == f"Re: {NOTE} is your {word} code"
        told.append(agent.call("list_open_composes_for_review"))
        request = agent.start("create_draft", **reply)
        sandbox.user.allow()
        told.append(request.result())
        draft = told[-1]["draft"]["id"]
        told.append(agent.call("get_message", message_id=draft, include_quoted=True))
        assert f"Enter {NOTE} to sign in" in json.dumps(told[-1])
    assert [it for it in (code, bare, filed, inner, key) if it in json.dumps(told)] == []


def test_the_person_shows_one_message_whole_for_ten_minutes(sandbox, agent, clock, word):
    codes = six_digits(), six_digits()
    file = Attachment("code.txt", f"Your login code: {codes[0]}".encode(), "text/plain")
    mail = [letter(f"{it} is your code", f"Sign in with {it}.", attachments=[file]) for it in codes]
    sandbox.seeder.add(word, *mail)
    ids = [row_of(agent, it)["id"] for it in mail]

    def shown():
        read = agent.call("get_message", message_ids=ids)["messages"]
        return [
            code in it["subject"] and code in it["body"]
            for code, it in zip(codes, read, strict=True)
        ]

    assert shown() == [False, False]
    sandbox.user.context_menu(mail[0], "Draftsafe", "Agents", "Show this message whole")
    wait_for(lambda: shown() == [True, False], "the message to be shown whole")
    part = {"part_name": "1.2", "format": "base64"}
    assert agent.call("get_attachment", message_id=ids[0], **part)["base64"]
    assert refusal(agent, "get_attachment", message_id=ids[1], **part) == "forbidden"
    assert not agent.call("search_messages", folder=word, query=codes[0])["messages"]
    clock.advance(590)
    assert shown() == [True, False]
    clock.advance(11)
    assert shown() == [False, False]


def test_the_setting_and_the_warning_of_an_old_server(sandbox, agent, word):
    code = six_digits()
    sandbox.seeder.add(word, letter("Sign in", f"Your verification code is {code}."))

    def found():
        return len(agent.call("search_messages", folder=word, query=code)["messages"])

    page = sandbox.open_page("ui/settings.html")
    sandbox.bridge.call("journal")  # As the first release calls it.
    wait_for(lambda: "too old to withhold" in page.text(), "the warning")
    try:
        page.click("input[name=withholdCodes]")
        wait_for(lambda: not agent.call("check_connection")["withholdsCodes"], "the setting")
        assert found() == 1
        wait_for(lambda: "too old to withhold" not in page.text(), "the warning to go")
    finally:
        sandbox.background.eval("privacy.choose({ withholdCodes: true })")
    assert found() == 0
