"""Which files from the computer an agent may attach."""

import os
import socket

import pytest

from draftsafe.bridge import Failure
from draftsafe.tools import _local_files
from draftsafe.tools._local_files import MAX_FILE_BYTES, attachment_roots, read_local_file
from draftsafe.tools._secrets import looks_secret


@pytest.fixture(params=["by descriptor", "by path, as on Windows"])
def root(request, tmp_path, monkeypatch):
    monkeypatch.setattr(_local_files, "_RELATIVE_OPEN", request.param == "by descriptor")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/report.txt").write_text("private")
    (tmp_path / "root/work").mkdir(parents=True)
    (tmp_path / "root/work/report.txt").write_text("public")
    return tmp_path / "root"


def refusal(path, root):
    with pytest.raises(Failure) as caught:
        read_local_file(str(path), [root])
    return f"{caught.value.code}: {caught.value.message}"


def test_a_file_under_a_root_is_read(root, monkeypatch):
    assert read_local_file(str(root / "work/report.txt"), [root]) == ("report.txt", b"public")
    monkeypatch.setenv("HOME", str(root))
    assert read_local_file("~/work/report.txt", [root])[1] == b"public"


def test_a_root_may_itself_be_a_link_or_hidden(root):
    link = root.with_name(".link")
    link.symlink_to(root)
    for spelling in (link, root):
        assert read_local_file(str(spelling / "work/report.txt"), [link])[1] == b"public"


@pytest.mark.parametrize("path", ["../outside/report.txt", "work/../../outside/report.txt", "."])
def test_nothing_outside_the_roots(root, path):
    assert "is outside the folders" in refusal(root / path, root)


def test_a_folder_whose_name_starts_like_a_root_is_outside(root):
    assert "is outside the folders" in refusal(f"{root}-private/report.txt", root)


@pytest.mark.parametrize("path", ["work/report.txt", "", "/a\0b"])
def test_a_path_must_be_whole(root, path):
    assert refusal(path, root).startswith("invalid_argument")


@pytest.mark.parametrize("path", ["missing.txt", "work/report.txt/below"])
def test_a_missing_file_is_not_found(root, path):
    assert refusal(root / path, root).startswith("not_found")


def test_no_symlink_at_any_step(root):
    (root / "file").symlink_to(root / "work/report.txt")
    (root / "folder").symlink_to(root.with_name("outside"))
    assert "is a symlink" in refusal(root / "file", root)
    assert "is a symlink" in refusal(root / "folder/report.txt", root)


@pytest.mark.parametrize("swapped", ["work", "work/report.txt"])
def test_a_symlink_swapped_in_after_the_check_is_not_followed(root, monkeypatch, swapped):
    check = _local_files._require_ordinary

    def check_then_swap(path, found, is_last):
        check(path, found, is_last)
        if is_last == (swapped != "work"):
            (root / swapped).rename(root / "aside")
            (root / swapped).symlink_to(root.parent / swapped.replace("work", "outside"))

    monkeypatch.setattr(_local_files, "_require_ordinary", check_then_swap)
    assert refusal(root / "work/report.txt", root).startswith("forbidden")


def test_a_fifo_swapped_in_after_the_check_does_not_hang(root, monkeypatch):
    check = _local_files._require_ordinary

    def check_then_swap(path, found, is_last):
        check(path, found, is_last)
        if is_last:
            path.unlink()
            os.mkfifo(path)

    monkeypatch.setattr(_local_files, "_require_ordinary", check_then_swap)
    assert "was replaced" in refusal(root / "work/report.txt", root)


def test_only_regular_files(root, monkeypatch):
    os.mkfifo(root / "fifo")
    monkeypatch.chdir(root)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
        for name in ("fifo", "socket", "work"):
            assert "is not a regular file" in refusal(root / name, root)


@pytest.mark.parametrize("path", [".notes", ".git/config"])
def test_nothing_hidden(root, path):
    (root / path).parent.mkdir(exist_ok=True)
    (root / path).write_text("text")
    assert "is hidden" in refusal(root / path, root)


def test_the_size_limit_is_exact(root):
    (root / "large").write_bytes(bytes(MAX_FILE_BYTES))
    assert len(read_local_file(str(root / "large"), [root])[1]) == 10 * 1024 * 1024
    (root / "large").write_bytes(bytes(MAX_FILE_BYTES + 1))
    assert refusal(root / "large", root).startswith("limit_exceeded")


def test_roots_are_the_localized_folders_and_those_named(tmp_path, monkeypatch):
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/user-dirs.dirs").write_text(
        'XDG_DOWNLOAD_DIR="$HOME/Téléchargements"\nXDG_DESKTOP_DIR="$HOME/"\n'
    )
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    named = os.pathsep.join(["/srv/shared", "", "relative", "~/Scans"])
    roots = attachment_roots({"DRAFTSAFE_ATTACHMENT_ROOTS": named})
    assert list(map(str, roots)) == [
        f"{tmp_path}/Téléchargements",
        f"{tmp_path}/Documents",
        "/srv/shared",
        f"{tmp_path}/Scans",
    ]


def armor(kind):
    return f"-----BEGIN {kind}-----\nAAAA\n"


@pytest.mark.parametrize(
    "content",
    [
        armor("OPENSSH PRIVATE KEY").encode(),
        armor("PGP PRIVATE KEY BLOCK").encode(),
        armor("RSA PRIVATE KEY").encode("utf-16"),
        (armor("CERTIFICATE") * 500 + armor("PRIVATE KEY")).encode(),
        b"PuTTY-User-Key-File-3: ssh-ed25519\n",
        b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5",
        b"\x30\x82\x04\xbe\x02\x01\x00\x30\x0d",
        b"\x30\x2e\x02\x01\x00\x30\x05",
        b"\x94\x58\x04\x65\x00\x00\x00\x16",
        b"\xef\xbb\xbfDB_PASSWORD=example\n",
        b"[default]\naws_secret_access_key = example\n",
        b"name,url,username,password\n",
    ],
    ids=lambda content: repr(content[:24]),
)
def test_a_renamed_secret_is_known_by_its_content(content):
    assert looks_secret("holiday.jpg", content)


def test_a_secret_is_refused_as_one(root):
    (root / "notes.txt").write_text(armor("EC PRIVATE KEY"))
    assert "looks like a secret" in refusal(root / "notes.txt", root)


@pytest.mark.parametrize(
    "name",
    ["id_rsa", "id_ed25519 (1)", "prod.env", "Vault.KDBX", "me.p12.bak", "Chrome Passwords.csv"],
)
def test_a_secret_is_known_by_its_name(name):
    assert looks_secret(name, b"")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("id_rsa.pub", b"ssh-rsa AAAA"),
        ("Talk.key", b"PK\x03\x04"),
        ("server.pem", armor("CERTIFICATE").encode()),
        ("server.cer", b"\x30\x82\x03\x00\x30\x82\x02\x00"),
        ("Password policy.pdf", b"%PDF-1.7"),
        ("Secret Santa.xlsx", b"PK\x03\x04"),
        ("notes.txt", b"Never share a private key or a password.\n"),
    ],
)
def test_ordinary_files_are_not_taken_for_secrets(name, content):
    assert not looks_secret(name, content)
