"""Says what an iCalendar part holds: what, when, where and who.

Times stay in the zone that the sender named. Working out a sender's own zone rules could be made
to take any time at all.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

_METHODS = {
    "REQUEST": "Invitation",
    "CANCEL": "Cancelled event",
    "REPLY": "Answer to an invitation",
    "COUNTER": "New time proposed",
}
_LABELS = {
    "DTSTART": "Starts",
    "DTEND": "Ends",
    "DURATION": "Lasts",
    "DUE": "Due",
    "RRULE": "Repeats",
    "RECURRENCE-ID": "Replaces the one on",
    "LOCATION": "Where",
    "ORGANIZER": "Organizer",
    "ATTENDEE": "Attendees",
    "URL": "Link",
    "DESCRIPTION": "Description",
}
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z)?)?")


def describe_calendar(text: str, descriptions: bool = True) -> str:
    heading, left_out = "Event", "" if descriptions else "DESCRIPTION"
    events: list[dict[str, list[str]]] = []
    inside: list[str] = []
    for name, parameters, value in _properties(text):
        if name == "BEGIN":
            inside.append(value.upper())
            if inside[-1] in ("VEVENT", "VTODO"):
                events.append({})
        elif name == "END":
            del inside[-1:]
        elif name == "METHOD":
            heading = _METHODS.get(value.upper(), heading)
        elif inside[-1:] in (["VEVENT"], ["VTODO"]) and value.strip() and name != left_out:
            events[-1].setdefault(name, []).append(_in_words(name, parameters, value))
    return "\n\n".join(_event(heading, event) for event in events)


def _event(heading: str, event: dict[str, list[str]]) -> str:
    if event.get("STATUS") == ["CANCELLED"]:
        heading = _METHODS["CANCEL"]
    facts = (
        f"{label}: {', '.join(event[name])}" for name, label in _LABELS.items() if name in event
    )
    return "\n".join([f"{heading}: {' '.join(event.get('SUMMARY', ['(no title)']))}", *facts])


def _properties(text: str) -> Iterator[tuple[str, Mapping[str, object], str]]:
    from icalendar.parser import Contentline

    for line in re.sub(r"\r?\n[ \t]", "", text).split("\n"):
        with suppress(ValueError):
            if line := line.strip():
                name, parameters, value = Contentline(line).parts()  # type: ignore[no-untyped-call]
                yield name.upper(), parameters, value.replace("\\n", "\n")


def _in_words(name: str, parameters: Mapping[str, object], value: str) -> str:
    if name in ("ORGANIZER", "ATTENDEE"):
        address = re.sub(r"(?i)^mailto:", "", value)
        person = parameters.get("CN", address)
        answer = str(parameters.get("PARTSTAT", "NEEDS-ACTION")).lower()
        who = address if person == address else f"{person} <{address}>"
        return who if answer == "needs-action" else f"{who} ({answer})"
    if name.startswith(("DT", "DUE", "RECURRENCE")) and (time := _TIME.fullmatch(value)):
        day = "-".join(time.groups()[:3])
        if not time[4]:
            return f"before {day}" if name == "DTEND" else f"{day} (all day)"
        zone = "UTC" if time[6] else parameters.get("TZID", "local time")
        return f"{day} {time[4]}:{time[5]} ({zone})"
    return value.strip()
