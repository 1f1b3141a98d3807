"""The faults of a feed, by their numbers in docs/updates.md. Real processes and real HTTPS.

After each, a verified version answers a real MCP client, and the status names the cause.
"""

import base64
import hashlib
import io
import json
import socket
import stat
import tarfile
import time
import zipfile

import pytest
from nacl.signing import SigningKey

from draftsafe.launcher.bundle import REQUIREMENTS, read_bundle, wheel_name
from draftsafe.launcher.channel import MANIFEST
from draftsafe.launcher.errors import UpdateError
from release.statements import public_half
from tests.release.tiny_wheel import metadata, zipped

pytestmark = pytest.mark.promise("P8")


def assert_refused(machine, cause, still="1.0.0"):
    before = machine.installed()
    done = machine.update()
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    assert machine.status()["lastCheck"]["code"] == cause
    assert set(machine.installed()) <= set(before)
    assert machine.answering_version() == still


def answering(status, body=b"", **headers):
    def answer(request):
        request.send_response(status)
        for name, value in headers.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(body)

    return answer


def for_ever(start, piece, pause=0):
    def answer(request):
        request.wfile.write(start)
        while True:
            request.wfile.write(piece)
            time.sleep(pause)

    return answer


@pytest.mark.parametrize("how", ["forged", "missing", "wrong key"])
def test_fault_01_bad_signature(machine, feed, how):
    signer = SigningKey.generate() if how == "wrong key" else None
    manifest = json.loads(machine.publish("1.1.0", signer=signer))
    if how == "forged":
        payload = base64.b64decode(manifest["payload"]).replace(b'"1.1.0"', b'"1.2.0"')
        manifest["payload"] = base64.b64encode(payload).decode()
    if how == "missing":
        del manifest["signature"]
    feed.files[MANIFEST] = json.dumps(manifest).encode()
    assert_refused(machine, "bad_signature")
    assert feed.asked == [MANIFEST]


def test_fault_02_older_manifest_replayed(machine, feed):
    old = machine.publish("1.1.0")
    machine.take("1.2.0")
    feed.files[MANIFEST] = old
    assert_refused(machine, "replayed", still="1.2.0")


def test_fault_03_expired_manifest(machine):
    machine.take("1.1.0")
    machine.publish("1.2.0", expires="2020-01-01T00:00:00Z")
    assert_refused(machine, "expired", still="1.1.0")


def test_fault_04_huge_sequence_from_a_stolen_key_then_recovery(machine, feed):
    thiefs = machine.take("999.0.0", sequence=2**80)
    machine.publish("1.1.0")
    assert_refused(machine, "replayed", still="999.0.0")
    machine.repository.rotate()
    machine.take("1.2.0")
    assert machine.status()["previous"] == "1.0.0"  # No rollback leads to the thief's version.
    feed.files[MANIFEST] = thiefs
    assert_refused(machine, "bad_signature", still="1.2.0")


@pytest.mark.parametrize("name", [MANIFEST, "1.1.0.zip"])
def test_fault_05_endless_download(machine, feed, name):
    machine.publish("1.1.0")
    feed.files[name] = for_ever(b"HTTP/1.0 200 OK\r\n\r\n", bytes(8192))
    assert_refused(machine, "too_large")


@pytest.mark.parametrize(
    ("name", "limit", "start"),
    [
        (MANIFEST, "MANIFEST_SECONDS", b"HTTP/1.0 200 OK\r\nA-Header: "),
        ("1.1.0.zip", "BUNDLE_SECONDS", b"HTTP/1.0 200 OK\r\n\r\n"),
    ],
    ids=["in the headers", "in the body"],
)
def test_fault_06_download_that_drips(machine, feed, name, limit, start):
    machine.publish("1.1.0")
    machine.bend(set={f"limits.{limit}": 0.5})
    feed.files[name] = for_ever(start, b"x", pause=0.05)
    assert_refused(machine, "too_slow")


def test_fault_07_manifest_with_another_releases_bundle(machine, feed):
    machine.publish("1.1.0")
    machine.publish("1.2.0")
    feed.files["1.2.0.zip"] = feed.files["1.1.0.zip"]
    assert_refused(machine, "wrong_bundle")
    machine.repository.publish("1.2.0", feed.files["1.1.0.zip"])  # The same mix-up, but signed.
    assert_refused(machine, "bad_bundle")


def test_fault_08_another_products_manifest(machine):
    machine.publish("1.1.0", product="other")
    assert_refused(machine, "wrong_product")


def test_fault_09_signing_key_lost_then_replaced(machine):
    machine.take("1.1.0")
    machine.publish("1.2.0", signer=SigningKey.generate())
    assert_refused(machine, "bad_signature", still="1.1.0")
    machine.repository.rotate()
    machine.repository.rotate()  # This machine never sees the key between.
    machine.take("1.2.0")
    assert machine.answering_version() == "1.2.0"
    assert machine.status()["previous"] == "1.1.0"


def bad_archive(how):
    wheel = {"draftsafe/__init__.py": ""}
    members = {REQUIREMENTS: ""}
    link = zipfile.ZipInfo(REQUIREMENTS)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    match how:
        case "dots":
            members["../escaped"] = ""
        case "dots in the wheel":
            wheel["../../escaped"] = ""
        case "link":
            members = {link: "escaped"}
        case "size bomb":
            members[REQUIREMENTS] = bytes(40 * 2**20)
        case "size bomb in the wheel":
            wheel["zeros"] = bytes(40 * 2**20)
        case "not a zip":
            return b"PK\x03\x04"
    members[wheel_name("1.1.0")] = zipped(wheel, zipfile.ZIP_DEFLATED)
    return zipped(members, zipfile.ZIP_DEFLATED)


@pytest.mark.parametrize("how", ["dots", "link", "size bomb"])
def test_fault_10_hostile_archive(machine, tmp_path, how):
    machine.repository.publish("1.1.0", bad_archive(how))
    assert_refused(machine, "bad_bundle")
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize(
    ("how", "why"),
    [
        ("dots in the wheel", "outside its folder"),
        ("size bomb in the wheel", "unpacks to more"),
        ("not a zip", "not a readable zip"),
    ],
)
def test_fault_10_is_also_found_deeper_in(how, why):
    with pytest.raises(UpdateError, match=why):
        read_bundle(bad_archive(how), "1.1.0")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        pytest.param(answering(200, b"<html>Sign in</html>"), "bad_manifest", id="html page"),
        pytest.param(answering(404), "http_error", id="404"),
        pytest.param(answering(429), "http_error", id="429"),
        pytest.param(answering(500), "http_error", id="500"),
        pytest.param(answering(302, Location=MANIFEST), "http_error", id="redirect loop"),
        pytest.param(answering(200, b"{", Content_Length="99"), "unreachable", id="cut short"),
    ],
)
def test_fault_11_feed_that_answers_badly(machine, feed, answer, cause):
    feed.files[MANIFEST] = answer
    assert_refused(machine, cause)


def test_fault_11_redirect_to_http(machine, feed):
    feed.files["moved.json"] = machine.publish("1.1.0")
    feed.files[MANIFEST] = answering(302, Location=feed.url.replace("https", "http") + "moved.json")
    assert_refused(machine, "not_https")
    feed.files[MANIFEST] = answering(302, Location=feed.url + "moved.json")
    assert "Updated to 1.1.0" in machine.update().stdout


def test_fault_11_offline(machine):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held, and never listening.
        machine.env["DRAFTSAFE_UPDATE_URL"] = f"https://127.0.0.1:{ours.getsockname()[1]}/"
        assert_refused(machine, "unreachable")


def test_fault_11_certificate_of_an_unknown_authority(machine):
    machine.publish("1.1.0")
    machine.env["SSL_CERT_FILE"] = ""
    assert_refused(machine, "bad_certificate")


def pinned(path):
    return f"leaf==1.0 --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}\n"


def test_fault_12_dependency_whose_hash_differs(machine_with_pip):
    machine = machine_with_pip
    wheel = machine.wheelhouse / "leaf-1.0-py3-none-any.whl"
    wheel.write_bytes(zipped(metadata("leaf", "1.0") | {"leaf.py": "signed = True"}))
    machine.publish("1.1.0", requirements=pinned(wheel))
    wheel.write_bytes(zipped(metadata("leaf", "1.0") | {"leaf.py": "signed = False"}))
    assert_refused(machine, "dependency_hash")


def test_fault_12_dependency_with_only_an_sdist(machine_with_pip, tmp_path):
    machine = machine_with_pip
    sdist, proof = machine.wheelhouse / "leaf-1.0.tar.gz", tmp_path / "built"
    files = {
        "pyproject.toml": "[build-system]\nrequires=[]\nbuild-backend='make'\nbackend-path=['.']",
        "make.py": f"open({str(proof)!r}, 'w')",
    }
    with tarfile.open(sdist, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(f"leaf-1.0/{name}")
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    machine.publish("1.1.0", requirements=pinned(sdist))
    assert_refused(machine, "dependency_missing")
    assert not proof.exists()


def test_a_custom_channel_takes_schema_1_and_keeps_its_own_state(machine, feed):
    key = SigningKey.generate()
    manifest = machine.publish("1.1.0", schema=1, signer=key)
    sent = []

    def private(request):
        sent.append(request.headers["Authorization"])
        answering(200, manifest)(request)

    feed.files["private.json"] = private
    url = feed.url.replace("//", "//ada:s%40cret@") + "private.json?token=hush"
    custom = {"DRAFTSAFE_UPDATE_URL": url, "DRAFTSAFE_UPDATE_PUBLIC_KEY": public_half(key)}
    pinned_env, machine.env = machine.env, machine.env | custom
    assert "Updated to 1.1.0" in machine.update().stdout
    assert machine.answering_version() == "1.1.0"
    assert sent == ["Basic " + base64.b64encode(b"ada:s@cret").decode()]
    kept = b"".join(path.read_bytes() for path in machine.store.parent.glob("*/*.json"))
    assert b"1.1.0" in kept
    assert b"cret" not in kept
    assert b"hush" not in kept

    machine.env = pinned_env
    assert_refused(machine, "plain_refused")


def test_the_proxy_variables_are_followed(machine):
    machine.bend(set={"limits.MANIFEST_SECONDS": 5})
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(60)
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        machine.env |= {"https_proxy": address, "no_proxy": "", "NO_PROXY": ""}
        with machine.start("launch", "--update-now"), proxy.accept()[0] as connection:
            assert connection.recv(100).startswith(b"CONNECT 127.0.0.1:")
