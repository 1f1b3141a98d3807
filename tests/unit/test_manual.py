"""The manual's reference pages say what the code does."""

import re

import pytest

from draftsafe.setup.command import setup
from release import tools_page
from release.project import ROOT


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def found_in(pattern, *folders):
    files = (file for folder in folders for file in (ROOT / folder).rglob("*"))
    texts = (file.read_text("utf-8") for file in files if file.suffix in (".py", ".js"))
    return {name for text in texts for name in re.findall(pattern, text)}


def test_the_tools_page_is_fresh():
    assert page("tools.md") == tools_page.render(), "Run `python -m release.tools_page`."


def test_configuration_lists_every_variable_and_no_other():
    name = r"DRAFTSAFE_[A-Z_]*[A-Z]\b"
    in_code = found_in(name, "addon", "draftsafe", "harness", "release", "tests")
    assert set(re.findall(rf"^\| `({name})`", page("configuration.md"), re.MULTILINE)) == in_code


@pytest.mark.parametrize("option", setup.params, ids=lambda option: option.name)
def test_installing_lists_each_option_of_setup(option):
    assert all(f"`{word}" in page("installing.md") for word in option.opts + option.secondary_opts)


def test_troubleshooting_explains_each_code_of_doctor():
    of_doctor = r'(?:(?:broken|warning)\(\s*[\w"-]+,|fault\()\s*"(\w+)"'
    of_bridge = r'(?:Unreachable|Unanswered)\)?\(\s*"(\w+)"'
    codes = found_in(of_doctor, "draftsafe/setup") | found_in(of_bridge, "draftsafe/bridge")
    assert set(re.findall(r"^\| `(\w+)`", page("troubleshooting.md"), re.MULTILINE)) == codes
