"""The sample mailbox: two accounts with threads, newsletters, attachments and several scripts."""

from datetime import UTC, datetime, timedelta
from typing import Any

from harness.letters import ME, STRANGER, Attachment, Letter, letter
from harness.seeder import Seeder

HOME_ME = "Robin Vale <robin@home.example>"
BRUNO = "Bruno Okafor <bruno@work.example>"
NEWSLETTERS = {
    "Gadget Weekly <news@gadgets.news.example>": ["Ten cables, ranked", "The year in kettles"],
    "Trail Notes <hello@trails.news.example>": ["Snow on the ridge", "Boots that last"],
    "Shoe Barn <offers@shoes.news.example>": ["Half price today", "Last chance", "We miss you"],
}
GREETINGS = [
    ("Jürgen Weiß <juergen@partner.example>", "Grüße aus Köln", "Die Verträge sind unterwegs."),
    ("佐藤 花子 <hanako@partner.example>", "会議の議事録", "来週の会議は火曜日です。"),
    ("Ольга Лис <olga@partner.example>", "Отчёт за квартал", "Отчёт готов, жду замечаний."),
    ("ليلى حداد <layla@partner.example>", "موعد الاجتماع", "نلتقي يوم الخميس."),
]


def _dated(days_ago: float, subject: str, text: str | None, **rest: Any) -> Letter:
    return letter(subject, text, date=datetime.now(UTC) - timedelta(days=days_ago), **rest)


def _newsletters() -> list[Letter]:
    issues = [(sender, title) for sender, titles in NEWSLETTERS.items() for title in titles]
    return [
        _dated(
            age + 2,
            title,
            None,
            html=f"<h1>{title}</h1><p>All of this week's news, in one place.</p>",
            sender=sender,
            headers={
                "List-Id": f"<{sender.partition('@')[2]}",
                "List-Unsubscribe": f"<https://lists.news.example/leave/{age}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            },
        )
        for age, (sender, title) in enumerate(issues)
    ]


def seed_sample(seeder: Seeder) -> None:
    question = _dated(6, "Harbour project budget", "Can we keep the budget under 40,000?")
    answer = _dated(
        5,
        "Re: Harbour project budget",
        "Yes, if the survey waits until May.\n\n> Can we keep the budget under 40,000?",
        sender=ME,
        to=STRANGER,
        reply_to=question,
    )
    figures = Attachment("budget.csv", b"item,cost\nsurvey,9000\npiling,29500\n", "text/csv")
    last_word = _dated(
        1,
        "Re: Harbour project budget",
        "May is fine. Could you confirm the attached figures by Friday?",
        cc=BRUNO,
        reply_to=answer,
        attachments=[figures],
    )
    abroad = [
        _dated(3 + age, subject, text, sender=sender)
        for age, (sender, subject, text) in enumerate(GREETINGS)
    ]
    quote = _dated(0.5, "Price for 200 moorings", "What would they cost?", to="sales@work.example")
    seeder.add("Inbox", question, *abroad, read=True)
    seeder.add("Inbox", last_word, quote, *_newsletters())
    seeder.add(
        "Inbox",
        _dated(2, "Contract to sign", "The contract needs your signature.", sender=BRUNO),
        flagged=True,
        tags=["$label1"],
    )
    seeder.add("Sent", answer, read=True)
    notes = Attachment("notes.txt", b"The tide gauge reads 20 cm high.\n", "text/plain")
    visit = _dated(30, "Site visit", "My notes are attached.", sender=BRUNO, attachments=[notes])
    seeder.add("Projects/Harbour", visit, read=True)
    dinner = _dated(
        1, "Dinner on Sunday?", "Bring a salad.", sender="Mia Vale <mia@family.example>", to=HOME_ME
    )
    seeder.add("account3://Inbox", dinner)
    seeder.contact("Ada Quill", "ada@partner.example")
    seeder.contact("Bruno Okafor", "bruno@work.example")
