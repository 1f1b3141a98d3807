import pytest

from release.local_feed import LocalFeed
from tests.release.machine import Machine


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
