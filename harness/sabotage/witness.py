"""A pytest plugin that writes down each check's promises and how it ended, as lines of JSON."""

import json
import os
from pathlib import Path

import pytest

VARIABLE = "HARNESS_TESTIMONY"


def _write(check: str, **facts: object) -> None:
    with Path(os.environ[VARIABLE]).open("a") as file:
        print(json.dumps({"check": check, **facts}), file=file)


def pytest_itemcollected(item: pytest.Item) -> None:
    promises = [name for mark in item.iter_markers("promise") for name in mark.args]
    _write(item.nodeid, promises=promises)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call":
        crash = getattr(report.longrepr, "reprcrash", None)
        _write(report.nodeid, outcome=report.outcome, why=str(getattr(crash, "message", "")))
