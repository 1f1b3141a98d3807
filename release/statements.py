"""Signs what `draftsafe.launcher.trust` verifies. No I/O."""

import base64
import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from nacl.signing import SigningKey

from draftsafe.launcher.trust import KEY_CHANGE_CONTEXT, MANIFEST_CONTEXT, PRODUCT, plain_bytes

LIFETIME = timedelta(days=180)
Fields = dict[str, Any]


def describe(
    version: str, bundle: bytes, url: str, xpis: Mapping[str, str], requires_python: str
) -> Fields:
    """A release's payload, less its dates."""
    return {
        "product": PRODUCT,
        "version": version,
        "bundleUrl": url,
        "sha256": hashlib.sha256(bundle).hexdigest(),
        "size": len(bundle),
        "xpis": dict(xpis),
        "requiresPython": requires_python,
    }


def dated(payload: Fields, now: datetime) -> Fields:
    """`payload` as signed at `now`. The sequence rises even if the clock has not."""
    sequence = max(int(now.timestamp()), payload.get("sequence", 0) + 1)
    expires = f"{(now + LIFETIME).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return payload | {"sequence": sequence, "expires": expires}


def manifest(payload: Fields, key: SigningKey, change: Fields | None = None) -> Fields:
    envelope = {"schema": 2, **seal(payload, MANIFEST_CONTEXT, key)}
    return envelope | ({"keyChange": change} if change else {})


def plain_manifest(payload: Fields, key: SigningKey) -> Fields:
    signed = plain_bytes(payload | {"schema": 1})
    return {**json.loads(signed), "signature": _text(key.sign(signed).signature)}


def key_change(number: int, successor: SigningKey, recovery: SigningKey) -> Fields:
    payload = {"product": PRODUCT, "keyNumber": number, "key": public_half(successor)}
    return seal(payload, KEY_CHANGE_CONTEXT, recovery)


def seal(payload: Fields, context: bytes, key: SigningKey) -> Fields:
    data = json.dumps(payload, separators=(",", ":")).encode()
    return {"payload": _text(data), "signature": _text(key.sign(context + data).signature)}


def public_half(key: SigningKey) -> str:
    return _text(bytes(key.verify_key))


def encode(fields: Fields) -> bytes:
    return (json.dumps(fields, indent=2, ensure_ascii=False) + "\n").encode()


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()
