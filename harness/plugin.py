"""The pytest plugin: fixtures, the `promise` mark, and the rules that every check is held to."""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pytest

from draftsafe.setup.addon import read_xpi
from harness.agent import Agent
from harness.clock import Clock
from harness.sandbox import Sandbox
from harness.snapshot import Snapshot
from harness.watch import Watch, timeline

pytest_plugins = ["harness.order"]
WATCHES = pytest.StashKey[list[Watch]]()
MAKERS = pytest.StashKey[WeakKeyDictionary[Sandbox, set[str]]]()
BEGAN = pytest.StashKey[float]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "promise(*names): proves those promises of SECURITY.md")
    config.addinivalue_line("markers", "experiment: is of what only the default build can know")
    config.addinivalue_line("markers", "load: takes minutes, so `--also-xpi` leaves it out")
    config.addinivalue_line("markers", "transport: depends on how the server reaches the add-on")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    xpi = os.environ.get("HARNESS_XPI")
    if xpi and (packed := read_xpi(Path(xpi))) and packed.native:
        config.hook.pytest_deselected(items=[it for it in items if needs_experiment(it)])
        items[:] = [it for it in items if not needs_experiment(it)]


def needs_experiment(item: pytest.Item) -> bool:
    return item.get_closest_marker("experiment") is not None


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op == "==" and isinstance(left, Snapshot) and isinstance(right, Snapshot):
        return ["the mailbox differs (- left, + right)", *left.difference(right)]
    return None


@pytest.fixture(scope="session")
def sandbox() -> Iterator[Sandbox]:
    """This worker's Thunderbird, with the sample mailbox. Other checks use it before and after."""
    with Sandbox() as shared:
        yield shared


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
def clock(sandbox: Sandbox) -> Clock:
    """The add-on's time in `sandbox`, held from the start of the check."""
    sandbox.clock.hold()
    return sandbox.clock


@pytest.fixture
def new_sandbox() -> Iterator[Callable[..., Sandbox]]:
    """Makes sandboxes for this check alone. It takes Sandbox's arguments."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Sandbox(**options))


@contextmanager
def _noticing(tell: Callable[[Sandbox], None]) -> Iterator[None]:
    Sandbox.on_ready.append(tell)
    try:
        yield
    finally:
        Sandbox.on_ready.remove(tell)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(
    fixturedef: pytest.FixtureDef[object], request: pytest.FixtureRequest
) -> Generator[None, object, object]:
    """Notes which fixture made a sandbox, since it may hand out something else."""
    makers = request.config.stash.setdefault(MAKERS, WeakKeyDictionary())
    with _noticing(lambda sandbox: makers.setdefault(sandbox, set()).add(fixturedef.argname)):
        return (yield)


@pytest.fixture(autouse=True)
def _watched(request: pytest.FixtureRequest, _shared_agents: list[Agent]) -> Iterator[None]:
    """Watches every sandbox of the check, whoever makes it, and tidies those that outlive it."""
    request.node.stash[BEGAN] = time.time()
    # Fixtures of a wider scope are set up first, so their sandboxes are there by now.
    makers = request.config.stash[MAKERS].items()
    used = [it for it, names in makers if not it.closed and names & set(request.fixturenames)]
    watches = request.node.stash[WATCHES] = [Watch(sandbox) for sandbox in used]

    def watch(sandbox: Sandbox) -> None:
        watches.append(Watch(sandbox))
        sandbox.before_close(watches[-1].see_out)

    with _noticing(watch):
        yield
    for each in watches:
        each.tidy(_shared_agents)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    result = yield
    if breaches := [line for watch in item.stash.get(WATCHES, []) for line in watch.breaches()]:
        pytest.fail("\n".join(breaches), pytrace=False)
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Gives the report what harness.smoke needs. Plain attributes cross from xdist's workers."""
    report = yield
    watches = item.stash.get(WATCHES, [])
    facts: dict[str, Any] = {
        "promises": sorted({name for mark in item.iter_markers("promise") for name in mark.args}),
        "about": (item.obj.__doc__ or "") if isinstance(item, pytest.Function) else "",
        "isolation": [watch.sandbox.isolation for watch in watches],
        "smtp": [connection.cause for watch in watches for connection in watch.connections()],
    }
    if report.failed and report.when != "teardown":
        for watch in watches:
            report.sections += [(name, text) for name, text in watch.evidence().items() if text]
        facts["trace"] = timeline(watches, item.stash.get(BEGAN, 0.0))
    elif report.when == "call" and item.config.getoption("keep_traces", False):
        for watch in watches:
            with suppress(OSError):
                watch.picture_the_end()
        facts["trace"] = timeline(watches, item.stash[BEGAN])
    report.harness = facts  # type: ignore[attr-defined]
    return report
