"""The trust decisions, against a repository in memory."""

import base64
import json
import subprocess
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nacl.signing import SigningKey

from draftsafe.launcher import state as states
from draftsafe.launcher import trust
from draftsafe.launcher.channel import Channel, decode_key, find_channel
from draftsafe.launcher.errors import UpdateError
from draftsafe.launcher.state import Install, State, Trust
from release import keys, statements
from tests.release.repository import Repository

pytestmark = pytest.mark.promise("P8")
SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


class Launcher:
    def __init__(self, repository, **changes):
        self.repository = repository
        self.channel, self.trust = repository.channel()._replace(**changes), Trust()

    def sees(self, answer, later=timedelta()):
        """The version offered, or the code of the refusal."""
        if isinstance(answer, dict):
            answer = json.dumps(answer).encode()
        now = self.repository.now + later
        try:
            self.trust = trust.follow_key_change(answer, self.channel, self.trust)
            manifest, self.trust = trust.verify(answer, self.channel, self.trust, now)
        except UpdateError as error:
            return error.code
        return manifest.version


@pytest.fixture
def repository():
    return Repository()


@pytest.fixture
def launcher(repository):
    return Launcher(repository)


def test_a_manifest_holds_for_180_days_and_may_be_seen_again(repository, launcher):
    answer = repository.publish("1.1.0")
    assert launcher.sees(answer) == "1.1.0"
    assert launcher.sees(answer, timedelta(days=180, seconds=-1)) == "1.1.0"
    assert launcher.sees(answer, timedelta(days=180)) == "expired"


def test_no_changed_bit_of_payload_or_signature_passes(repository, launcher):
    envelope = json.loads(repository.publish("1.1.0"))
    for field in ("payload", "signature"):
        data = base64.b64decode(envelope[field])
        for place in range(len(data)):
            changed = data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]
            forged = envelope | {field: base64.b64encode(changed).decode()}
            assert launcher.sees(forged) == "bad_signature"
    assert launcher.trust.sequence == 0


def test_a_signature_stands_only_for_its_own_kind_of_statement(repository, launcher):
    payload = json.loads(base64.b64decode(json.loads(repository.publish("1.1.0"))["payload"]))
    for context in (b"", trust.KEY_CHANGE_CONTEXT):
        envelope = {"schema": 2, **statements.seal(payload, context, repository.key)}
        assert launcher.sees(envelope) == "bad_signature"
    assert launcher.sees(repository.publish("1.1.0", signer=repository.recovery)) == "bad_signature"


def test_only_the_recovery_key_changes_the_signing_key(repository, launcher):
    thiefs = SigningKey.generate()
    repository.key_change = statements.key_change(1, thiefs, repository.key)
    assert launcher.sees(repository.publish("1.1.0", signer=thiefs)) == "bad_signature"


def test_a_change_of_key_cannot_be_undone(repository, launcher):
    first = repository.publish("1.1.0")
    repository.rotate()
    second = repository.publish("1.2.0")
    repository.rotate()
    assert launcher.sees(repository.publish("1.3.0"), timedelta(days=999)) == "expired"
    for old in (first, second):
        assert launcher.sees(old) == "bad_signature"
        assert Launcher(repository).sees(old) == "bad_signature"


def test_a_wheel_that_pins_a_later_key_keeps_the_state_and_resets_the_sequence(
    repository, launcher
):
    assert launcher.sees(repository.publish("9.0.0", sequence=2**70)) == "9.0.0"
    repository.rotate()
    repository.url, repository.key_change = "https://moved.test/", None
    assert repository.channel().name == launcher.channel.name
    launcher.channel = repository.channel()
    assert launcher.sees(repository.publish("1.1.0")) == "1.1.0"


def test_schema_1_needs_a_custom_address_that_never_gave_schema_2(repository, launcher):
    plain, custom = repository.publish("1.1.0", schema=1), Launcher(repository, custom_url=True)
    assert launcher.sees(plain) == "plain_refused"
    assert custom.sees(plain) == "1.1.0"
    assert custom.sees(json.loads(plain) | {"version": "1.2.0"}) == "bad_signature"
    repository.rotate()
    assert custom.sees(repository.publish("1.2.0")) == "1.2.0"
    assert custom.sees(repository.publish("1.3.0", schema=1)) == "plain_refused"


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("version", "../1.1.0", "bad_manifest"),
        ("version", "1.1.0\n", "bad_manifest"),
        ("version", "1.01.0", "bad_manifest"),
        ("version", "1.١.0", "bad_manifest"),
        ("bundleUrl", "http://feed.test/a.zip", "not_https"),
        ("bundleUrl", "file:///a.zip", "not_https"),
        ("size", 2**40, "bad_manifest"),
        ("expires", "2999-01-01T00:00:00", "bad_manifest"),
        ("requiresPython", "~=3.11", "bad_manifest"),
        ("aLaterField", 1, "1.1.0"),
    ],
)
def test_signed_fields_are_still_checked(repository, launcher, field, value, code):
    payload = json.loads(base64.b64decode(json.loads(repository.publish("1.1.0"))["payload"]))
    assert launcher.sees(statements.manifest(payload | {field: value}, repository.key)) == code


@pytest.mark.parametrize(
    "answer", [b"", b"[]", b"\xff", b"[" * 60_000, b'{"schema": true}'], ids=len
)
def test_what_is_no_manifest_is_named_so(launcher, answer):
    assert launcher.sees(answer) == "bad_manifest"


@SEEDED
@given(st.data(), st.sampled_from([1, 2]), JSON)
def test_an_odd_value_in_any_field_is_refused_or_changes_nothing(data, schema, value):
    repository = Repository()
    launcher = Launcher(repository, custom_url=True)
    envelope = json.loads(repository.publish("1.1.0", schema=schema))
    field = data.draw(st.sampled_from([*envelope, "keyChange"]))
    seen = launcher.sees(envelope | {field: value})
    unchanged = repr(value) == repr(envelope.get(field))
    assert seen in ({"1.1.0"} if unchanged else {"bad_manifest", "bad_signature", "unknown_schema"})


@pytest.mark.parametrize(
    ("offered", "needs", "verdict"),
    [
        ("1.10.0", ">=3.11, <4.0", True),
        ("1.9.0", ">=3.11", False),
        ("1.8.0", ">=3.11", False),
        ("1.9.1", ">=3.11", "rolled back"),
        ("1.10.0", ">=3.12", "needs Python >=3.12"),
        ("1.10.0", "<3.11", "needs Python <3.11"),
    ],
)
def test_only_a_higher_version_that_suits_is_wanted(offered, needs, verdict):
    state = State(current=Install("1.9.0", "1.9.0-0", "a", 0, ""), rolled_back=("1.9.1",))
    manifest = trust.Manifest(offered, "", "b", {}, requires_python=needs)
    if isinstance(verdict, bool):
        assert trust.is_wanted(manifest, state, "1.0.0", (3, 11)) is verdict
        assert not trust.is_wanted(manifest, state, "1.10.0", (3, 11))
    else:
        with pytest.raises(UpdateError, match=verdict):
            trust.is_wanted(manifest, state, "1.0.0", (3, 11))


@SEEDED
@given(st.data(), JSON)
def test_a_state_with_an_odd_value_is_damaged_or_usable(data, value):
    state = State(Trust(), Install("1.1.0", "1.1.0-0a", "", 0, ""), None, ("1.2.0",), (("a", "b"),))
    fields = json.loads(states.encode(state))
    assert states.decode(json.dumps(fields | {"later": value}).encode()) == state
    record = data.draw(st.sampled_from([fields, fields["trust"], fields["installs"][0]]))
    record[data.draw(st.sampled_from(sorted(record)))] = value
    try:
        read = states.decode(json.dumps(fields).encode())
    except (ValueError, UpdateError):
        return
    assert [install.folder for install in read.newer_than("1.0.0")] in ([], ["1.1.0-0a"])


def test_the_variables_replace_the_pinned_channel(repository, tmp_path):
    keys.pin(tmp_path, repository.url, repository.key, 0, repository.recovery)
    url, key = "DRAFTSAFE_UPDATE_URL", "DRAFTSAFE_UPDATE_PUBLIC_KEY"
    other = statements.public_half(SigningKey.generate())
    sets = [{}, {url: "https://a.test/"}, {key: other}, {url: "https://a.test/", key: other}]
    pinned, mirror, _, custom = found = [find_channel(env, tmp_path / "updates") for env in sets]
    assert pinned == repository.channel()
    assert mirror == pinned._replace(url="https://a.test/manifest.json", custom_url=True)
    assert custom == Channel(mirror.url, decode_key(other), custom_url=True)
    assert len({channel.name for channel in found}) == 4
    for wrong in (
        {url: "http://a.test/", key: other},
        {key: other},
        {url: mirror.url, key: "AA=="},
    ):
        with pytest.raises(UpdateError, match="DRAFTSAFE_UPDATE_"):
            find_channel(wrong, tmp_path)


NODE = """
const crypto = require("node:crypto");
const { pem, plain, ours } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const key = crypto.createPrivateKey(pem);
const verifies = (bytes, signature) =>
  crypto.verify(null, bytes, crypto.createPublicKey(key), Buffer.from(signature, "base64"));
const { signature, ...signed } = plain;
const theirs = { ...signed, version: "1.2.0" };
theirs.signature = crypto.sign(null, Buffer.from(JSON.stringify(theirs)), key).toString("base64");
const covered = [Buffer.from("draftsafe manifest 2\\n"), Buffer.from(ours.payload, "base64")];
console.log(JSON.stringify({
  theirs,
  plain: verifies(Buffer.from(JSON.stringify(signed)), signature),
  ours: verifies(Buffer.concat(covered), ours.signature),
}));
"""


def test_node_verifies_our_manifests_and_we_verify_its(tmp_path):
    keys.keygen(tmp_path / "repository", tmp_path / "key", tmp_path / "recovery", "https://a.test")
    repository = Repository("https://feed.test/größe/")
    repository.key = keys.read_key(tmp_path / "repository", tmp_path / "key")
    given = {
        "pem": (tmp_path / "key").read_text(),
        "plain": json.loads(repository.publish("1.1.0", schema=1)),
        "ours": json.loads(repository.publish("1.1.0")),
    }
    output = subprocess.check_output(["node", "-e", NODE], input=json.dumps(given).encode())
    node = json.loads(output)
    assert node["plain"] is node["ours"] is True
    assert Launcher(repository, custom_url=True).sees(node["theirs"]) == "1.2.0"
