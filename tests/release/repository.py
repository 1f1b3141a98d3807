"""A maintainer's side of a channel, in memory, which a test can bend into each fault."""

from datetime import UTC, datetime, timedelta

from nacl.signing import SigningKey

from draftsafe.launcher.channel import MANIFEST, Channel
from release import statements


class Repository:
    def __init__(self, url="https://feed.test/", files=None):
        self.url = url
        self.files = {} if files is None else files
        self.key, self.recovery = SigningKey.generate(), SigningKey.generate()
        self.key_number, self.key_change = 0, None
        self.now = datetime.now(UTC)

    def channel(self):
        """What a wheel built now would pin."""
        keys = bytes(self.key.verify_key), self.key_number, bytes(self.recovery.verify_key)
        return Channel(self.url + MANIFEST, *keys)

    def publish(self, version, bundle=b"bundle", *, schema=2, signer=None, **overrides):
        self.now += timedelta(seconds=1)
        name, xpis = f"{version}.zip", {f"draftsafe-{version}.xpi": "0" * 64}
        payload = statements.describe(version, bundle, self.url + name, xpis, ">=3.11")
        payload = statements.dated(payload, self.now) | overrides
        if schema == 1:
            manifest = statements.plain_manifest(payload, signer or self.key)
        else:
            manifest = statements.manifest(payload, signer or self.key, self.key_change)
        self.files.update({name: bundle, MANIFEST: statements.encode(manifest)})
        return self.files[MANIFEST]

    def rotate(self):
        """Returns the key that was replaced."""
        old, self.key = self.key, SigningKey.generate()
        self.key_number += 1
        self.key_change = statements.key_change(self.key_number, self.key, self.recovery)
        return old
