"""The pytest plugin: fixtures, the `promise` mark, and the rules that every check is held to."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import pytest

from harness.agent import Agent
from harness.sandbox import Sandbox
from harness.snapshot import Snapshot


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "promise(*names): proves those promises of SECURITY.md")


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op == "==" and isinstance(left, Snapshot) and isinstance(right, Snapshot):
        return ["the mailbox differs (- left, + right)", *left.difference(right)]
    return None


@pytest.fixture(scope="session")
def _shared_sandbox() -> Iterator[Sandbox]:
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def sandbox(_shared_sandbox: Sandbox) -> Sandbox:
    """This worker's Thunderbird, with the sample mailbox. Other checks use it before and after."""
    if not _shared_sandbox.thunderbird.running:
        _shared_sandbox.start()
    return _shared_sandbox


@pytest.fixture(scope="session")
def _shared_agents() -> list[Agent]:
    return []


@pytest.fixture
def agent(sandbox: Sandbox, _shared_agents: list[Agent]) -> Agent:
    """This worker's MCP client and server, on `sandbox`."""
    if not (_shared_agents and _shared_agents[0].alive):
        _shared_agents[:] = [sandbox.agent()]
    return _shared_agents[0]


@pytest.fixture
def new_sandbox() -> Iterator[Callable[..., Sandbox]]:
    """Makes sandboxes for this check alone. It takes Sandbox's arguments."""
    with ExitStack() as stack:

        def make(**options: Any) -> Sandbox:
            return stack.enter_context(Sandbox(**options))

        yield make
