"""A pytest plugin that saves each check's result in the file that HARNESS_RESULTS names."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import pytest

from harness.report.model import Check

VARIABLE = "HARNESS_RESULTS"


class Recorder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._checks: dict[str, Check] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            outcome = "error" if report.failed else "skipped"
            self._checks[report.nodeid] = Check(report.nodeid, outcome, detail=report.longreprtext)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        check = self._checks.setdefault(report.nodeid, Check(report.nodeid))
        check.seconds += report.duration
        for name, value in getattr(report, "harness", {}).items():
            setattr(check, name, value)
        if hasattr(report, "wasxfail"):
            check.outcome = "xfailed" if report.skipped else "xpassed"
        elif report.when == "call" or report.skipped:
            check.outcome = report.outcome
        elif report.failed and check.outcome != "failed":
            check.outcome = "error"
        if not report.passed:
            check.detail += report.longreprtext

    def pytest_sessionfinish(self) -> None:
        self._path.write_text(json.dumps([asdict(check) for check in self._checks.values()]))


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Recorder(Path(os.environ[VARIABLE])))


def read_checks(path: Path) -> list[Check]:
    """None, if pytest ended before it could save them."""
    rows = json.loads(path.read_bytes()) if path.exists() else []
    return sorted((Check(**row) for row in rows), key=lambda check: check.name)
