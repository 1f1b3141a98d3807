"""A private, versioned SQLite file that the threads of several servers share."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from draftsafe.bridge import Failure

BUSY_SECONDS = 30  # A writer holds the file for well under one.
CACHE_KIB = 32_768
SQLITE, OLDEST_SQLITE = sqlite3.sqlite_version_info, (3, 34, 0)


class Damaged(Exception):
    """The store must be opened anew. `path` is a file that must be removed first."""

    def __init__(self, path: Path | None) -> None:
        self.path = path


class Unwritable(Failure):
    """The fault is the disk's, not Thunderbird's."""


def remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def lock(path: Path) -> FileLock:
    """Excludes other threads too, and ends with the process that holds it."""
    return FileLock(path, mode=0o600)


def _close(connection: sqlite3.Connection, turn: AbstractContextManager[bool]) -> None:
    """Also run at exit, beside the daemon threads. Closing under one's statement crashes Python."""
    with turn:
        connection.close()


class Database:
    def __init__(
        self, path: Path | None, version: int, schema: str, migrations: Sequence[str] = ()
    ) -> None:
        """With no path it is kept in memory.

        `migrations` are SQL scripts that follow `schema`, each run once on every file, old or new.
        They are only ever appended to. They leave `version` as it is, so an older server goes on
        using the file, beside this one or after a rollback: each must keep that one's SQL working.
        """
        self.path = path
        self._turn = threading.RLock()
        if path is None:
            self._open(":memory:", version, schema)
            self._migrate(migrations)
            return
        # SQLite does not wait for another process that is turning the same new file to WAL.
        with lock(path.with_name("open.lock")):
            if not path.exists():
                remove(path)
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            try:
                self._inode = path.stat().st_ino
            except FileNotFoundError:  # Erased already, for a newer revision.
                raise Damaged(None) from None
            self._open(str(path), version, schema)
            self._migrate(migrations)

    def _open(self, name: str, version: int, schema: str) -> None:
        self._connection = sqlite3.connect(
            name, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.close = weakref.finalize(self, _close, self._connection, self._turn)
        found = self.value("PRAGMA user_version")
        if found > version:
            raise Failure(
                "update_required",
                f"{name} was written by a newer Draftsafe server.",
                "Ask the person to update the Draftsafe server.",
            )
        with self._guarded():
            if not found:
                self._connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                f"PRAGMA temp_store = MEMORY; PRAGMA cache_size = -{CACHE_KIB};"
                "PRAGMA journal_size_limit = 4194304;"
            )
            if not found:
                self._connection.executescript(
                    f"BEGIN IMMEDIATE; CREATE TABLE notes (name TEXT PRIMARY KEY, value); {schema}"
                    f"PRAGMA user_version = {version}; COMMIT;"
                )

    def _migrate(self, migrations: Sequence[str]) -> None:
        done = self.note("migrations") or 0
        for count, script in enumerate(migrations[done:], done + 1):
            with self._guarded(), self._connection:  # It commits, or rolls back.
                self._connection.executescript(
                    f"BEGIN IMMEDIATE; {script}; REPLACE INTO notes VALUES ('migrations', {count});"
                )

    @property
    def replaced(self) -> bool:
        """Whether another process has erased the file since it was opened."""
        try:
            return self.path is not None and self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._turn:
            try:
                yield
            except sqlite3.Error as error:
                if self.replaced:  # Then SQLite blames the disk, or the file now in its place.
                    raise Damaged(None) from error
                name = getattr(error, "sqlite_errorname", "")
                if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                    self.close()
                    raise Damaged(self.path) from error
                if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")):
                    raise Unwritable(
                        "failed",
                        f"Draftsafe cannot write to {self.path}: {error}.",
                        "Ask the person to free some disk space. Indexing then goes on by itself.",
                    ) from error
                if name.startswith("SQLITE_BUSY"):
                    message = "Another Draftsafe server is holding the database."
                    raise Failure("busy", message, "Try again in a moment.") from error
                if not self.close.alive:
                    raise Damaged(None) from error
                raise

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        return next(iter(self.column(sql, values)), None)

    def each(self, sql: str, values: Iterable[Sequence[object]]) -> None:
        with self._guarded():
            self._connection.executemany(sql, values)

    def shrink(self, pages: int) -> bool:
        """Gives up to that many free pages back to the disk, and says whether more are left."""
        with self._guarded():
            self._connection.executescript(f"PRAGMA incremental_vacuum({pages})")
        return bool(self.value("PRAGMA freelist_count"))

    def changes(self) -> int:
        """How many rows this connection has ever changed."""
        return int(self.value("SELECT total_changes()"))

    def note(self, name: str) -> Any:
        return self.value("SELECT value FROM notes WHERE name = ?", (name,))

    def set_note(self, name: str, value: object) -> None:
        self.rows("REPLACE INTO notes VALUES (?, ?)", (name, value))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing. It may be nested."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.execute("COMMIT")
            finally:
                if self.close.alive and self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")
