"""Migrating and closing the SQLite files."""

import sqlite3
import subprocess
import sys

import pytest

from draftsafe.index.store.database import Database

SCHEMA = "CREATE TABLE people (name TEXT);"
COPY = "CREATE TABLE known (name TEXT); INSERT INTO known SELECT * FROM people;"
ADD = "INSERT INTO known VALUES ('Bo')"
ENDS_MIDWAY = """
import atexit, pathlib, sys, threading
from draftsafe.index.store.database import Database

atexit.register(lambda: writer.join())  # So that it runs on after the database has been closed.
database, begun = Database(pathlib.Path(sys.argv[1]), 1, ""), threading.Event()
database._connection.create_function("begun", 0, begun.set)

def write():
    with database.writing():
        database.rows(
            "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200000) "
            "INSERT INTO people SELECT iif(i = 1, begun(), i) FROM n"
        )
        database.rows("INSERT INTO people VALUES ('Bo')")

writer = threading.Thread(target=write, daemon=True)
writer.start()
begun.wait()
"""


@pytest.fixture
def path(tmp_path):
    Database(tmp_path / "db", 1, SCHEMA).rows("INSERT INTO people VALUES ('Ada')")
    return tmp_path / "db"


def test_each_migration_runs_once_whatever_older_servers_open_the_file_between(path):
    for migrations in ([COPY], [], [COPY, ADD], [COPY], [], [COPY, ADD]):
        database = Database(path, 1, SCHEMA, migrations)
    assert database.column("SELECT * FROM known") == ["Ada", "Bo"]


def test_a_new_file_and_one_in_memory_are_migrated_too(tmp_path):
    for place in (tmp_path / "new", None):
        assert Database(place, 1, SCHEMA, [COPY, ADD]).column("SELECT * FROM known") == ["Bo"]


def test_a_migration_that_fails_leaves_nothing_of_itself(path):
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        Database(path, 1, SCHEMA, [COPY + "DELETE FROM people; DELETE FROM absent"])
    assert Database(path, 1, SCHEMA, [COPY]).column("SELECT * FROM known") == ["Ada"]


def test_the_program_may_end_while_a_thread_is_writing(path):
    done = subprocess.run([sys.executable, "-c", ENDS_MIDWAY, path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert not path.with_name("db-wal").exists()
    assert Database(path, 1, SCHEMA).value("SELECT count(*) FROM people") == 200_002
