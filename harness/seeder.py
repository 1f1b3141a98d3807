"""Fills and changes the mailbox as the person or their provider would, not through the add-on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from harness import mbox
from harness.driver.thunderbird import Thunderbird
from harness.page import Page
from harness.snapshot import folder_id, message_id

BATCH_BYTES = 8 << 20


class Seeder:
    """A folder is an ID ("account3://Inbox") or a path in the first account ("Projects/2026").

    A message is a Letter or a Message-ID, and stands for every copy unless `source` names a folder.
    """

    def __init__(self, thunderbird: Thunderbird, page: Callable[[], Page], scratch: Path) -> None:
        self._thunderbird = thunderbird
        self._page = page
        self._scratch = scratch
        self.has_audience = False
        """Whether to wait until add-ons have been told of new mail."""

    def eval(self, js: str, /, **names: object) -> Any:
        """Run `js` in the seeder add-on, whose `messenger` has every mail permission but send."""
        return self._page().eval(js, **names)

    def folder(self, folder: str) -> str:
        """Make the folder and those above it, unless they exist. Returns its ID."""
        return str(self._thunderbird.call("store.makeFolder", folder_id(folder)))

    def add(
        self,
        folder: str,
        *mail: bytes,
        read: bool = False,
        flagged: bool = False,
        tags: Iterable[str] = (),
    ) -> str:
        """Deliver mail to a local folder, made if need be, as POP does. Returns the folder's ID."""
        folder = self.folder(folder)
        state = {"read": read, "flagged": flagged, "tags": list(tags)}
        batch: list[str] = []
        size = 0
        for number, raw in enumerate(mail, 1):
            batch.append(mbox.deliverable(raw).decode("latin-1"))
            size += len(raw)
            if size > BATCH_BYTES or number == len(mail):
                self._thunderbird.call("store.deliver", folder, batch, state)
                batch, size = [], 0
        return self.announced(folder)

    def add_bulk(self, folder: str, mail: Iterable[bytes], read: bool = False) -> str:
        """Fill an empty local folder through its mbox file: quick, but with no arrival events."""
        with self._filling(folder) as out:
            for raw in mail:
                mbox.write_message(out, raw, read)
        return self.folder(folder)

    def add_mbox(self, folder: str, *files: Path) -> str:
        """Fill an empty local folder with the mail of mbox files."""
        with self._filling(folder) as out:
            for file in files:
                mbox.write_mbox(out, file)
        return self.folder(folder)

    @contextmanager
    def _filling(self, folder: str) -> Iterator[BinaryIO]:
        folder = self.folder(folder)
        draft = self._scratch / "filling.mbox"
        with draft.open("wb") as out:
            yield out
        self._thunderbird.call("store.fill", folder, draft)
        self.announced(folder)

    def announced(self, folder: str) -> str:
        """The folder's ID, once add-ons have been told of its count."""
        if self.has_audience:
            self._thunderbird.call("store.announceCount", folder)
            self.eval("(await import('/seeder.js')).countAnnounced(folder)", folder=folder)
        return folder

    def lose_summary(self, folder: str) -> None:
        """Delete a local folder's .msf file, as a restored backup or a cleaning program does."""
        self._thunderbird.call("store.spoilSummary", folder_id(folder), None)

    def outdate_summary(self, folder: str, first: bytes, *more: bytes) -> None:
        """Append mail to a local folder's file behind Thunderbird's back, as procmail does."""
        out = BytesIO()
        for raw in (first, *more):
            mbox.write_message(out, raw, read=False)
        mail = out.getvalue().decode("latin-1")
        self._thunderbird.call("store.spoilSummary", folder_id(folder), mail)

    def rebuild_summary(self, folder: str) -> None:
        """What Thunderbird does to a missing or stale summary when the person opens the folder."""
        self._thunderbird.call("store.summarise", folder_id(folder))

    def has_summary(self, folder: str) -> bool:
        return bool(self._thunderbird.call("store.hasSummary", folder_id(folder)))

    def keep_only_headers(self, folder: str) -> None:
        """Untick an IMAP folder's "Select for offline use", before it has mail."""
        self._thunderbird.call("store.keepOnlyHeaders", folder)

    def numbers(self, *messages: object, source: str | None = None) -> list[int]:
        """The numbers by which `messenger` knows those messages now."""
        wanted = [message_id(message) for message in messages]
        return list(self._thunderbird.call("store.numbers", wanted, source and folder_id(source)))

    def move(self, message: object, to: str, source: str | None = None) -> None:
        numbers = self.numbers(message, source=source)
        self.eval("messenger.messages.move(numbers, to)", numbers=numbers, to=folder_id(to))

    def copy(self, message: object, to: str, source: str | None = None) -> None:
        numbers = self.numbers(message, source=source)
        self.eval("messenger.messages.copy(numbers, to)", numbers=numbers, to=folder_id(to))

    def update(self, message: object, source: str | None = None, **state: object) -> None:
        """Set any of `read`, `flagged`, `junk` and `tags` (keys, such as "$label1")."""
        js = "for (const number of numbers) await messenger.messages.update(number, state)"
        self.eval(js, numbers=self.numbers(message, source=source), state=state)

    def delete(self, message: object, source: str | None = None) -> None:
        """Delete for good."""
        js = "messenger.messages.delete(numbers, { deletePermanently: true })"
        self.eval(js, numbers=self.numbers(message, source=source))

    def raw(self, message: object, source: str | None = None) -> bytes:
        js = "messenger.messages.getRaw(number, { data_format: 'BinaryString' })"
        text: str = self.eval(js, number=self.numbers(message, source=source)[0])
        return text.encode("latin-1")

    def remove_folder(self, folder: str) -> None:
        """Delete a local folder and its mail for good."""
        self._thunderbird.call("store.removeFolder", folder_id(folder))

    def tag(self, name: str, color: str = "#336699") -> str:
        """Make a tag unless there is one of that name. Returns its key."""
        return str(self._thunderbird.call("store.makeTag", name, color))

    def contact(self, name: str, address: str) -> None:
        self._thunderbird.call("store.addContact", name, address)
