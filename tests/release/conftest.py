import shutil

import pytest

from release.local_feed import LocalFeed
from tests.release.machine import Machine
from tests.release.project_copy import Project


@pytest.fixture
def feed(tmp_path):
    with LocalFeed(tmp_path) as feed:
        yield feed


@pytest.fixture
def machine(tmp_path, feed):
    return Machine(tmp_path, feed)


@pytest.fixture
def machine_with_pip(tmp_path, feed):
    return Machine(tmp_path, feed, real_pip=True)


@pytest.fixture(scope="session")
def built_project(tmp_path_factory):
    """Keys made, channel committed and everything built. The keys lie beside its root."""
    folder = tmp_path_factory.mktemp("maintainer")
    project = Project.fresh(folder / "project")
    files = ("--key-file", folder / "key.pem", "--recovery-key-file", folder / "recovery.pem")
    project.succeed("keygen", *files, "--url", "https://feed.test/draftsafe")
    project.commit()
    project.succeed("build")
    return project


@pytest.fixture
def project(built_project, tmp_path):
    for name in ("key.pem", "recovery.pem"):
        shutil.copy(built_project.root.parent / name, tmp_path / name)
    return built_project.copy(tmp_path / "project")
