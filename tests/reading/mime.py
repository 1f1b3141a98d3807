"""Writes mail byte by byte, so that it can be as broken as real mail is."""

from base64 import encodebytes
from hashlib import sha256

from draftsafe.mail import read_message


def part(content, kind="text/plain; charset=utf-8", *fields):
    content = content.encode() if isinstance(content, str) else content
    return "\n".join([f"Content-Type: {kind}", *fields, "\n"]).encode() + content


def file(name, data, kind="application/octet-stream", *fields):
    disposition = f'Content-Disposition: attachment; filename="{name}"'
    return part(encodebytes(data), kind, disposition, "Content-Transfer-Encoding: base64", *fields)


def multipart(kind, *parts):
    boundary = sha256(b"".join(parts)).hexdigest()[:16]
    body = b"".join(f"--{boundary}\n".encode() + content + b"\n" for content in parts)
    return part(body + f"--{boundary}--\n".encode(), f'multipart/{kind}; boundary="{boundary}"')


def mail(content, subject="Plan", *fields):
    content = part(content) if isinstance(content, str) else content
    head = [
        "From: Ada Quill <ada@partner.example>",
        "To: robin@work.example",
        f"Subject: {subject}",
    ]
    return "\n".join([*head, *fields, ""]).encode() + content


def page(html, subject="Plan", *fields):
    return read_message(mail(part(html, "text/html; charset=utf-8"), subject, *fields))


def conversation(style, replies=30):
    """Each message's own words, and the messages. Each reply quotes all that came before."""
    words, messages, whole = [], [], ""
    for number in range(replies + 1):
        own = (
            f"Point {number}: the delivery for lot {number * 37} moves to week {number + 2}, "
            f"because supplier {number} has asked for {number + 3} more days to test batch "
            f"{number * 11}. Please confirm item {number} before I sign order {number * 101}."
        )
        wrote = "On Mon, 2 Mar 2026 at 10:00, Ada Quill <ada@partner.example> wrote:"
        copied = "From: Ada <ada@partner.example>\nSent: 2 March 2026\nTo: Robin\nSubject: Plan"
        if not number:
            whole = own
        elif style == "marks":
            whole = f"{own}\n\n{wrote}\n> " + whole.replace("\n", "\n> ")
        elif style == "outlook":
            whole = f"{own}\n\n{copied}\n\n{whole}"
        elif style == "html":
            wrote = wrote.replace("<", "&lt;")
            whole = (
                f'<div>{own}</div><div>{wrote}</div><blockquote type="cite">{whole}</blockquote>'
            )
        else:
            whole = f"{own}\n\n{whole}"
        fields = [
            f"Message-ID: <{style}{number}@thread.test>",
            f"Date: Mon, 2 Mar 2026 10:{number:02}:00 +0000",
        ]
        if number:
            fields.append(f"In-Reply-To: <{style}{number - 1}@thread.test>")
            fields.append(
                "References: " + " ".join(f"<{style}{n}@thread.test>" for n in range(number))
            )
        content = part(whole, "text/html" if style == "html" else "text/plain")
        words.append(own)
        messages.append(mail(content, f"{'Re: ' * bool(number)}Plan", *fields))
    return words, messages


def newsletter(stories):
    rows = "".join(
        f'<tr><td style="font-size:0;padding:0 24px;background:#ffffff"><table role="presentation">'
        f'<tr><td class="story" style="font-family:Helvetica,Arial;font-size:15px;color:#333333">'
        f"<h2>Story {number}</h2><p>The harbour ferry number {number} now runs every hour, and the "
        f'timetable for the winter has been agreed.</p><a style="color:#ffffff;background:#0055aa" '
        f'href="https://news.example/{number}?utm_source=mail">Read on</a>'
        "</td></tr></table></td></tr>"
        for number in range(stories)
    )
    return (
        "<!DOCTYPE html><style>.story{color:#222}"
        "@media(max-width:600px){.story{display:none}}</style>"
        f'<div style="display:none">This week in the harbour</div><table>{rows}</table>'
    )
