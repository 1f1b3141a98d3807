"""A stranger's file is saved under a safe name, inside one folder, and over nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftsafe.bridge import Failure
from draftsafe.tools import _downloads
from draftsafe.tools._downloads import safe_name, save


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("März 2026.pdf", "März 2026.pdf"),
        ("../../x", "x"),
        (r"C:\Users\you\plan.txt", "plan.txt"),
        ("..", "attachment"),
        (".bashrc", "attachment.bashrc"),
        ("-rf.txt", "rf.txt"),
        ("CON", "_CON"),
        ("lpt1.tar.gz", "_lpt1.tar.gz"),
        ("a.txt:stream", "a.txt_stream"),
        ("a\0\n\u202eb.txt. ", "a b.txt"),
        ("会" * 300 + ".pdf", "会" * 48 + ".pdf"),
    ],
)
def test_names(tmp_path, name, saved):
    assert save(tmp_path, name, b"x") == tmp_path / saved
    assert (tmp_path / saved).read_bytes() == b"x"


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text(st.sampled_from("./\\ -~:aé会\0\ud800"), max_size=200))
def test_any_name_becomes_one_plain_name(name):
    name = safe_name(name)
    assert 0 < len(name.encode()) <= _downloads.NAME_BYTES
    assert not set(name) & set("/\\:\0")
    assert name[0] not in ".- "
    assert name[-1] not in ". "


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *((name, b"x") for name in ("a.pdf.EXE", "a.exe. ", ".bat", "a.lnk", "a.desktop", "a.js")),
        ("a" * 300 + ".scr", b"x"),
        ("a.pdf", b"MZ\x90\x00"),
        ("a", b"\x7fELF"),
        ("a.txt", b"#!/bin/sh\n"),
        ("a.txt", b"# note\n[Desktop Entry]\n"),
    ],
)
def test_programs_and_shortcuts_are_refused(tmp_path, name, data):
    with pytest.raises(Failure, match="program"):
        save(tmp_path, name, data)
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten_and_a_repeat_makes_no_copy(tmp_path):
    paths = [save(tmp_path, "a.csv", data) for data in (b"MZ,1", b"MZ,2", b"MZ,2")]
    assert [path.name for path in paths] == ["a.csv", "a (2).csv", "a (2).csv"]
    assert paths[0].read_bytes() == b"MZ,1"
    assert not paths[0].stat().st_mode & 0o111


def test_links_are_not_followed(tmp_path):
    folder = tmp_path / "Draftsafe"
    folder.mkdir()
    (folder / "a.txt").symlink_to(tmp_path / "elsewhere")
    assert save(folder, "a.txt", b"x").name == "a (2).txt"
    assert not (tmp_path / "elsewhere").exists()
    (tmp_path / "link").symlink_to(folder)
    with pytest.raises(Failure, match="is a link"):
        save(tmp_path / "link", "b.txt", b"x")


def test_the_quota_counts_what_is_there(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(_downloads.QUOTA_BYTES - 1)
    save(tmp_path, "fits.txt", b"x")
    with pytest.raises(Failure, match="quota"):
        save(tmp_path, "over.txt", b"x")


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "Draftsafe").write_text("a file")
    with pytest.raises(Failure, match="could not be written"):
        save(tmp_path / "Draftsafe", "a.txt", b"x")
