import pytest

from tests.smoke.asking import Shelf
from tests.smoke.common import unique
from tests.smoke.own_features import forget_lists


@pytest.fixture
def word():
    """One that no other mail has. With a letter at each end, it is one word to the index."""
    return f"{unique('w')}x"


@pytest.fixture
def shelf(sandbox, agent):
    return Shelf(sandbox, agent)


@pytest.fixture
def empty_lists(sandbox):
    yield
    if not sandbox.thunderbird.running:
        sandbox.start()
    forget_lists(sandbox)
