"""Loads mail from files: an .eml, a folder of them, an mbox, or a folder of mbox files."""

import codecs
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from harness.errors import HarnessError
from harness.seeder import Seeder


@dataclass
class Sources:
    mboxes: list[Path] = field(default_factory=list)
    messages: list[Path] = field(default_factory=list)


def survey(paths: Iterable[Path]) -> dict[str, Sources]:
    """The files for each mail folder. Other files in a folder, such as notes, are passed over."""
    folders: dict[str, Sources] = defaultdict(Sources)

    def take(file: Path, above: list[str]) -> bool:
        if file.suffix.lower() == ".eml":
            if not file.stat().st_size:
                raise HarnessError(f"{file} is empty. Remove it, or put a message in it.")
            folders["/".join(above) or "Inbox"].messages.append(file)
        elif _is_mbox(file):
            name = file.stem if file.suffix.lower() in (".mbox", ".mbx") else file.name
            folders["/".join([*above, name])].mboxes.append(file)
        else:
            return False
        return True

    def take_all(folder: Path, above: list[str]) -> bool:
        found = False
        for entry in sorted(folder.glob("[!.]*")):
            if entry.is_dir():
                found |= take_all(entry, [*above, entry.name.removesuffix(".sbd")])
            else:
                found |= take(entry, above)
        return found

    for path in paths:
        try:
            found = take_all(path, []) if path.is_dir() else take(path, [])
        except OSError as error:
            raise HarnessError(f"{error.filename} cannot be read: {error.strerror}.") from error
        if not found:
            raise HarnessError(f"{path} holds no mail. Name an .eml, an mbox or a folder of them.")
    # Thunderbird takes "INBOX" and "Inbox" for one folder.
    merged: dict[str, Sources] = {}
    for name, sources in folders.items():
        same = next((known for known in merged if known.casefold() == name.casefold()), name)
        merged.setdefault(same, Sources()).mboxes += sources.mboxes
        merged[same].messages += sources.messages
    return merged


def _is_mbox(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(5)
    return start == b"From " or (not start and file.suffix.lower() in ("", ".mbox", ".mbx"))


def read_message(file: Path) -> bytes:
    """The message, without the byte-order mark or the blank lines that an editor put before it."""
    return file.read_bytes().removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")


def load(seeder: Seeder, folders: dict[str, Sources]) -> None:
    for name, sources in folders.items():
        if sources.mboxes:
            seeder.add_mbox(name, *sources.mboxes)
        seeder.add(name, *map(read_message, sources.messages))
