"""Runs each node:test file beside this one, so that pytest is the one command for every test."""

import re
import subprocess
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).parent.rglob("*.test.js"))


def test_there_are_node_tests():
    assert FILES


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_node(file):
    # Run directly: under `node --test`, a file with no test in it counts as one that passed.
    argv = ["node", "--require", Path(__file__).with_name("older-node.cjs"), file]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^. pass [1-9]", done.stdout, re.MULTILINE), "No test ran."
