"""The whole story, with the real command, the real wheel, real pip and a real MCP client."""

import json

import pytest

from release import rehearsal
from tests.release.machine import wait_until
from tests.release.project_copy import Project


@pytest.mark.promise("P8")
def test_a_is_installed_b_arrives_and_is_rolled_back_and_c_is_taken(tmp_path, feed):
    project, key = Project.fresh(tmp_path / "project"), tmp_path / "key.pem"
    recovery = tmp_path / "recovery.pem"
    project.succeed("keygen", "--key-file", key, "--recovery-key-file", recovery, "--url", feed.url)

    def release(version):
        project.succeed("bump", version)
        project.commit()
        project.succeed("build")
        project.pass_check()
        project.succeed("sign", "--key-file", key)
        feed.files |= {path.name: path.read_bytes() for path in project.dist.folder.iterdir()}

    def last_check():
        return json.loads(person.launch("--update-status", "--json"))["lastCheck"]["code"]

    a, b, c = "70.0.0", "70.1.0", "70.2.0"
    release(a)
    wheelhouse = rehearsal.fill_wheelhouse(project.dist, tmp_path / "wheels")
    person = rehearsal.install(project.dist.wheel, wheelhouse, tmp_path / "Zoë's computer")
    person.env = rehearsal.only_from(wheelhouse) | {
        "DRAFTSAFE_AUTO_UPDATE": "1",
        "SSL_CERT_FILE": str(feed.ca_file),
        "NO_PROXY": "127.0.0.1",
        "PIP_COMPILE": "no",  # It takes most of an install's time. The rehearsal has it on.
    }

    release(b)
    assert person.answering_version() == a
    wait_until(lambda: last_check() not in ("starting", "checking"), pause=1)
    assert last_check() == "updated"
    assert person.answering_version("auto") == b

    person.launch("--rollback")
    person.launch("--update-now")
    assert last_check() == "was_rolled_back"
    assert person.answering_version() == a

    release(c)
    assert f"Updated to {c}" in person.launch("--update-now")
    assert person.answering_version() == c
