"""No input makes the reader raise, and whatever it gives is clean text."""

# ruff: noqa: E501 (one case to a line)

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from draftsafe.mail import read_headers, read_message, read_parts
from draftsafe.mail.threads import said_once
from tests.reading.files import winmail
from tests.reading.mime import conversation, file, mail, multipart, newsletter, page, part

seeded = settings(derandomize=True, max_examples=120, deadline=None, database=None)
UNCLEAN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
CALENDAR = "BEGIN:VEVENT\nDTSTART;TZID=a:20260302T100000\nATTENDEE;CN=a:mailto:a\nEND:VEVENT"
WINMAIL = winmail({"a.txt": b"a"}, rtf=rb"{\rtf1 \u8364? a}")
SEEDS = [
    mail(multipart("mixed", part(newsletter(1), "text/html"), file("a.pdf", b"%PDF-"))),
    mail(multipart("alternative", part("a \nb", "text/plain; format=flowed"), part(CALENDAR, "text/calendar"))),
    mail(part(conversation("outlook", 2)[1][-1], "message/rfc822"), "=?utf-8?b?R3LDvMOfZQ?="),
    conversation("marks", 3)[1][-1],
    mail(part(WINMAIL, "application/ms-tnef")),
]  # fmt: skip
MIME = [
    *(b"\n", b"\r", b"\n\n", b"--", b"=?", b"?=", b"?q?", b'"', b";", b"*0*=", b"''%ff", b"\0", b"\xff"),
    *(b"; charset=utf-16", b"; charset=utf-7", b"\x1b$B", b"\nContent-Transfer-Encoding: base64\n"),
    *(b"\nContent-Transfer-Encoding: x-uuencode\n", b"\nDate: 1 Jan 99999 1:1 +99", b"<", b"@", b"("),
]  # fmt: skip
HTML = [
    *("<table>", "<tr>", "<td>", "<th>", "</table>", "<ol start=-1>", "<li>", "</ol>", "<pre>", "<svg>"),
    *('<blockquote type="cite">', "</blockquote>", "<a href='http://[", "<a href=//a.test>", "'>", "</a>"),
    *("<style>", "</style>", "<p style='", "@media ", "{", "}", "(", ")", ";", ":", ",", "*", "&", "\\"),
    *("color:", "rgb(", "hsl(", "font:", "clip-path:inset(", "transform:matrix(", "calc(", "var(--a"),
    *("--a:", "1e99", "0", "-1", "%", " ", "px", "a.test", "<!--", "<template>", "<img alt=", "&#0;"),
]  # fmt: skip
LINES = [
    *("", ">", "> a", "a", "--", "From: a@a.test", "To: b", "Subject: Plan", "Ada wrote:", "_" * 9),
    *("On 2 Mar 2026, a@a.test wrote:", "-----Original Message-----", "Begin forwarded message:"),
]  # fmt: skip


def check(raw):
    message = read_message(raw)
    headers = message.headers
    assert headers == read_headers(raw)
    texts = [
        message.body,
        message.quoted,
        headers.subject,
        *message.warnings,
        *said_once([message]),
    ]
    texts += [a.name + a.content_type for a in message.attachments]
    texts += [person.name + person.address for person in (*headers.to, headers.sender) if person]
    assert not UNCLEAN.search("".join(texts))
    assert [a.size for a in message.attachments] == [len(p.data) for p in read_parts(raw)]


edits = st.tuples(
    st.integers(0, 999), st.integers(0, 8), st.sampled_from(MIME) | st.binary(max_size=4)
)


@seeded
@given(st.sampled_from(SEEDS), st.lists(edits, max_size=6))
def test_damaged_mail(raw, changes):
    for place, length, inserted in changes:
        at = place * len(raw) // 1000
        raw = raw[:at] + inserted + raw[at + length :]
    check(raw)


@seeded
@given(st.binary(max_size=200))
def test_any_bytes(raw):
    check(raw)


@seeded
@given(st.lists(st.sampled_from(HTML), max_size=40))
def test_any_html(pieces):
    assert page("<p>Hello</p>" + "".join(pieces)).body.startswith("Hello")


@seeded
@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_parting_history_loses_no_line(lines):
    message = read_message(mail("\n".join(lines), "Re: Plan"))
    kept = f"{message.body}\n{message.quoted}".split("\n")
    assert all(kept.count(line) >= lines.count(line) for line in lines if line)
