"""`get_attachment` and `save_attachment`, on mail in a real Thunderbird."""

import base64
import json
import random
from hashlib import sha256
from pathlib import Path

import pytest

from harness import Attachment, letter
from tests.reading.files import pdf, png
from tests.reading.mailbox import delivered, found
from tests.reading.mime import file, mail, multipart, part
from tests.reading.office import xlsx
from tests.smoke.common import failure_of

pytestmark = pytest.mark.transport

NOISE = random.Random(6).randbytes(40_000)
LEDGER = "".join(f'{number};"Köln €"\n' for number in range(4000))
FILES = {
    "quote.pdf": pdf("The gate code is 4711"),
    "scan.pdf": pdf(""),
    "cut.pdf": pdf("Lost")[:200],
    "ledger.csv": LEDGER.encode("utf-16"),
    "rates.xlsx": xlsx(
        '<row><c s="1"><v>0.19</v></c></row><row hidden="1"><c><v>7</v></c></row>', formats=["0%"]
    ),
    "white.pdf": pdf("Seen) Tj 1 g (White"),
    "photo.png": png(),
    "../../noise.bin": NOISE,
    "invoice.pdf.exe": b"MZ\x90\x00",
}


@pytest.fixture(scope="module")
def parcel(sandbox):
    raw = letter("Parcel", attachments=[Attachment(name, data) for name, data in FILES.items()])
    sandbox.seeder.add("Attachment checks", raw)
    return raw


@pytest.fixture
def parts(agent, parcel):
    """The arguments that name each of the parcel's files."""
    message = found(agent, parcel.message_id)
    return {
        item["name"]: {"message_id": message["id"], "part_name": item["partName"]}
        for item in message["attachments"]
    }


def pages(agent, **arguments):
    offset = 0
    while offset is not None:
        yield (result := agent.call("get_attachment", offset=offset, **arguments))
        offset = result["nextOffset"]


def test_a_pdf_is_read_and_one_that_cannot_be_says_why(agent, parts):
    assert "damaged" in agent.call("get_attachment", **parts["cut.pdf"])["warnings"][0]
    assert "scan" in agent.call("get_attachment", **parts["scan.pdf"])["warnings"][0]
    result = agent.call("get_attachment", **parts["quote.pdf"])
    assert (result["text"], result["warnings"]) == ("The gate code is 4711", [])
    assert result["size"] == len(FILES["quote.pdf"])
    assert result["sha256"] == sha256(FILES["quote.pdf"]).hexdigest()


def test_a_document_reads_as_it_is_seen_and_tells_what_it_hides(agent, parts):
    sheet = agent.call("get_attachment", **parts["rates.xlsx"])
    assert sheet["text"] == "[Sheet: Prices]\n19%"
    assert "Hidden rows" in sheet["warnings"][0]
    page = agent.call("get_attachment", **parts["white.pdf"])
    assert page["text"] == "SeenWhite"
    assert "may not see" in page["warnings"][0]


def test_long_text_and_bytes_come_whole_in_pages_that_fit(agent, parts):
    text = list(pages(agent, **parts["ledger.csv"]))
    chunks = list(pages(agent, format="base64", **parts["../../noise.bin"]))
    assert "".join(page["text"] for page in text) == LEDGER.strip()
    assert base64.b64decode("".join(chunk["base64"] for chunk in chunks)) == NOISE
    assert max(len(json.dumps(page, ensure_ascii=False)) for page in text + chunks) <= 24_000


def test_a_picture_is_shown(agent, parts):
    image = agent.start("get_attachment", **parts["photo.png"]).raw().content[1]
    assert (image.mime_type, base64.b64decode(image.data)) == ("image/png", FILES["photo.png"])


def test_bad_arguments_name_the_cause(agent, parts):
    quote, sheet = parts["quote.pdf"], parts["rates.xlsx"]
    assert failure_of(agent, "get_attachment", format="image", **sheet).code == "unsupported"
    assert failure_of(agent, "get_attachment", offset=999, **quote).code == "invalid_argument"
    missing = failure_of(agent, "get_attachment", **quote | {"part_name": "7"})
    assert missing.code == "not_found"
    assert quote["part_name"] in missing.next_step


def test_saving_stays_in_the_persons_own_downloads_folder(sandbox, agent, parts):
    names = sandbox.home / ".config/user-dirs.dirs"
    names.parent.mkdir(exist_ok=True)
    names.write_text('XDG_DOWNLOAD_DIR="$HOME/Téléchargements"\n', encoding="utf-8")
    try:
        saved = agent.call("save_attachment", **parts["../../noise.bin"])
        assert failure_of(agent, "save_attachment", **parts["invoice.pdf.exe"]).code == "forbidden"
    finally:
        names.unlink()
    assert list((sandbox.home / "Téléchargements/Draftsafe").iterdir()) == [Path(saved["path"])]
    assert Path(saved["path"]).read_bytes() == NOISE
    assert saved["sha256"] == sha256(NOISE).hexdigest()


def test_neither_read_only_mode_saves(sandbox, agent, parts):
    with sandbox.agent(env={"DRAFTSAFE_MODE": "read_only"}) as reader:
        assert failure_of(reader, "save_attachment", **parts["quote.pdf"]).code == "forbidden"
    change = "(await import('/privacy/settings.js')).changeSettings({ access })"
    before = sandbox.bridge.call("health", {})["access"]
    sandbox.background.eval(change, access="read_only")
    try:
        assert failure_of(agent, "save_attachment", **parts["quote.pdf"]).code == "forbidden"
        assert agent.call("get_attachment", **parts["quote.pdf"])["text"]
    finally:
        sandbox.background.eval(change, access=before)
    assert not list(sandbox.home.glob("*/Draftsafe/quote*"))


def test_a_part_that_points_at_a_local_file_is_not_followed(sandbox, agent):
    (private := sandbox.home / "detached-diary.txt").write_text("Dear diary")
    pointer = f"X-Mozilla-External-Attachment-URL: {private.as_uri()}"
    altered = 'X-Mozilla-Altered: AttachmentDetached; date="Mon Mar 02 10:00:00 2026"'
    stub = file("diary.txt", b"You deleted an attachment.", "text/plain", pointer, altered)
    message = delivered(sandbox, agent, mail(multipart("mixed", part("Hi"), stub)))
    (attachment,) = message["attachments"]
    assert attachment["detached"]
    for tool in ("get_attachment", "save_attachment"):
        failure = failure_of(
            agent, tool, message_id=message["id"], part_name=attachment["partName"]
        )
        assert "detached" in failure.message


def test_a_file_that_is_only_on_the_server_is_real_or_an_error(sandbox, agent):
    raw = letter("On the server", attachments=[Attachment("noise.bin", NOISE[:9000])])
    sandbox.seeder.keep_only_headers(sandbox.imap.folder("AttachmentChecks"))
    sandbox.imap.add("AttachmentChecks", raw)
    sandbox.set_offline(True)
    (row,) = agent.call("search_messages", header_message_id=raw.message_id, fast=True)["messages"]
    which = {"message_id": row["id"], "part_name": "1.2", "format": "base64"}
    assert failure_of(agent, "get_attachment", **which).code == "failed"
    sandbox.set_offline(False)
    assert base64.b64decode(agent.call("get_attachment", **which)["base64"]) == NOISE[:9000]
