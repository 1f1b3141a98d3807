"""The demo, as a tour and with a client of one's own."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import Agent
from release.project import ROOT

DEMO = [sys.executable, "-m", "harness.demo"]
pytestmark = pytest.mark.release


def test_the_tour_saves_its_pictures(tmp_path):
    said = subprocess.check_output([*DEMO, "--screenshots", tmp_path], cwd=ROOT, text=True)
    assert "clicks Allow: approved" in said
    assert "0 by the agent, 1 by" in said
    assert {file.name for file in tmp_path.iterdir()} == {
        "review.png",
        "history.png",
        "composer.png",
    }


def test_a_client_outside_reaches_the_server_inside(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", sandbox.env["DISPLAY"])  # Stands in for the person's screen.
    as_a_background_job = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *DEMO, "--display"]
    with subprocess.Popen(as_a_background_job, cwd=ROOT, stdout=subprocess.PIPE, text=True) as demo:
        try:
            command = next(line.strip() for line in demo.stdout if line.startswith("  /"))
            with Agent(
                [command], {"HOME": str(tmp_path)}, tmp_path / "log", "legacy", "mine"
            ) as mine:
                assert mine.call("search_messages", query="Dinner on Sunday")["messages"]
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait() == 0
    assert not Path(command).parent.exists()
