"""Private keys live outside the repository; their public halves are pinned in updates/.

A key file is unencrypted PKCS #8 in PEM, which OpenSSL and Node read and write too.
"""

import base64
import json
import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

from nacl.signing import SigningKey

from draftsafe.launcher.channel import CHANNEL_FORMAT, KEY_BYTES, Channel, read_pinned
from draftsafe.launcher.errors import UpdateError
from release import statements
from release.errors import ReleaseError
from release.project import CHANNEL_FILE, KEY_CHANGE_FILE, PUBLIC_KEY_FILE

PKCS8_ED25519 = bytes.fromhex("302e020100300506032b657004220420")  # RFC 8410: all but the seed.
LABEL = "PRIVATE KEY"
PEM = re.compile(rf"-----BEGIN {LABEL}-----\s+([A-Za-z0-9+/]{{64}})\s+-----END {LABEL}-----")


def keygen(root: Path, key_file: Path, recovery_file: Path, url: str) -> None:
    if (root / CHANNEL_FILE).exists():
        raise ReleaseError(
            f"{CHANNEL_FILE} already pins a channel, and installed launchers trust only its keys. "
            "To replace the signing key, use `release rotate`."
        )
    require_public_https(url)
    if urlsplit(url).query or urlsplit(url).fragment:
        raise ReleaseError("The feed's address must be a folder's, with no ? or # part.")
    if key_file.resolve() == recovery_file.resolve():
        raise ReleaseError("The signing key and the recovery key need a file each.")
    for path in (key_file, recovery_file):
        _require_new_and_outside(root, path)
    key, recovery = SigningKey.generate(), SigningKey.generate()
    _write_key(key_file, key)
    try:
        _write_key(recovery_file, recovery)
    except OSError:
        key_file.unlink()
        raise
    pin(root, url.rstrip("/") + "/", key, 0, recovery)


def rotate(root: Path, key_file: Path, recovery_file: Path) -> None:
    channel = pinned_channel(root)
    recovery = read_key(root, recovery_file)
    if bytes(recovery.verify_key) != channel.recovery_key:
        raise ReleaseError(f"{recovery_file} is not the recovery key that {CHANNEL_FILE} pins.")
    _require_new_and_outside(root, key_file)
    key, number = SigningKey.generate(), channel.key_number + 1
    _write_key(key_file, key)
    change = statements.key_change(number, key, recovery)
    (root / KEY_CHANGE_FILE).write_bytes(statements.encode(change))
    pin(root, json.loads((root / CHANNEL_FILE).read_bytes())["url"], key, number, recovery)


def pinned_channel(root: Path) -> Channel:
    try:
        channel = read_pinned((root / CHANNEL_FILE).parent)
    except UpdateError as error:
        raise ReleaseError("The channel in updates/ is damaged. Restore it from git.") from error
    if not channel:
        raise ReleaseError("No channel is configured. Run `release keygen`, and commit updates/.")
    return channel


def read_key(root: Path, path: Path) -> SigningKey:
    _require_outside(root, path)
    try:
        text, mode = path.read_text("ascii", "replace"), path.stat().st_mode
    except OSError as error:
        raise ReleaseError(f"The key {path} cannot be read: {error.strerror}.") from error
    if sys.platform != "win32" and mode & 0o077:
        raise ReleaseError(
            f"The key {path} is readable by other users. Run `chmod 600` on it, "
            "and `release rotate` if anyone may have copied it."
        )
    der = base64.b64decode(found[1]) if (found := PEM.search(text)) else b""
    if der[:-KEY_BYTES] != PKCS8_ED25519:
        raise ReleaseError(f"{path} is not an Ed25519 private key. Give a file from `keygen`.")
    return SigningKey(der[-KEY_BYTES:])


def require_public_https(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme == "https" and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or "@" in parts.netloc or re.search(r"\s", url):
        raise ReleaseError("Give an https:// address with no space, user name or password in it.")


def _require_outside(root: Path, path: Path) -> None:
    if path.resolve().is_relative_to(root.resolve()):
        raise ReleaseError(f"{path} is inside the repository. Keep private keys outside it.")


def _require_new_and_outside(root: Path, path: Path) -> None:
    _require_outside(root, path)
    if os.path.lexists(path):
        raise ReleaseError(f"{path} exists, and a key is never overwritten. Name a new file.")


def _write_key(path: Path, key: SigningKey) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    body = base64.b64encode(PKCS8_ED25519 + bytes(key)).decode()
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(f"-----BEGIN {LABEL}-----\n{body}\n-----END {LABEL}-----\n")


def pin(root: Path, url: str, key: SigningKey, number: int, recovery: SigningKey) -> None:
    channel = {
        "version": CHANNEL_FORMAT,
        "url": url,
        "keyNumber": number,
        "recoveryKey": statements.public_half(recovery),
    }
    (root / CHANNEL_FILE).parent.mkdir(parents=True, exist_ok=True)
    (root / PUBLIC_KEY_FILE).write_bytes(f"{statements.public_half(key)}\n".encode())
    (root / CHANNEL_FILE).write_bytes(statements.encode(channel))
