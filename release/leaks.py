"""Finds keys, tokens and home paths in files, and in archives at any depth."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

# Documentation and tests may use these as a user's name.
PLACEHOLDERS = rb"(?:you|me|user|name|example|someone)\b"
KINDS = {
    "a private key": rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)+[A-Za-z0-9+/:, -]{20}"
    rb"|MC4CAQAwBQYDK2Vw[A-Za-z0-9+/]{48}",  # An Ed25519 key of ours without its armour.
    "a token": rb"\bgh[pousr]_[A-Za-z0-9]{36}|\bgithub_pat_\w{40}|\bpypi-AgE[\w-]{40}"
    rb"|\bnpm_[A-Za-z0-9]{36}|\bAKIA[A-Z0-9]{16}\b|\bxox[abprs]-[\w-]{20}|\bsk-[\w-]{40}"
    rb'|"token":\s*"(?!(?P<same>\w)(?P=same){15})[\w-]{43,64}"',  # A connection file's.
    "a home path": rb"(?<![\w./~-])(?:/home/|/Users/|[A-Z]:\\{1,2}Users\\{1,2})"
    rb"(?!" + PLACEHOLDERS + rb")\w[\w.-]*[/\\]",
}


def find_leaks(name: str, data: bytes, places: tuple[Path, ...] = ()) -> Iterator[str]:
    """Says where and what kind, never the secret. `places` are this machine's own folders."""
    if members := _members(name, data):
        for inner, content in members.items():
            yield from find_leaks(f"{name}!{inner}", content, places)
        return
    own = [rb"(?<![\w./~-])" + re.escape(bytes(path)) + rb"[/\\]" for path in places if path.name]
    for kind, pattern in [*KINDS.items(), *(("a path of this machine", path) for path in own)]:
        if found := re.search(pattern, data):
            line = data.count(b"\n", 0, found.start()) + 1
            yield f"{name}:{line} holds {kind}"


def _members(name: str, data: bytes) -> dict[str, bytes]:
    try:
        if data.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return {inner: archive.read(inner) for inner in archive.namelist()}
        if name.endswith((".tar.gz", ".tgz")):
            with tarfile.open(fileobj=io.BytesIO(data)) as tar:
                files = ((entry.name, tar.extractfile(entry)) for entry in tar if entry.isfile())
                return {inner: file.read() for inner, file in files if file}
    except (zipfile.BadZipFile, tarfile.TarError):
        pass  # A test's broken archive is searched as plain bytes.
    return {}
