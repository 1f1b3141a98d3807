"""The harness's decisions that need no Thunderbird."""

import pytest

from harness import HarnessError
from harness.esr import newest_offered
from harness.outside_mail import survey
from harness.report import Check, Report, Run

PASSED = Check("a", "passed")


def report(*checks, status=0, **rest):
    return Report("1.0.0", None, {}, [Run("140.0", "experiment", "", list(checks), status)], **rest)


@pytest.mark.parametrize(
    "bad",
    [
        Report("1.0.0", None, {}),
        report(),
        report(PASSED, status=2),
        report(PASSED, Check("never finished")),
        report(PASSED, Check("b", "failed")),
        report(PASSED, Check("b", "xfailed")),
        report(PASSED, Check("b", "skipped", detail="No Thunderbird")),
        report(Check("b", "skipped", detail="DRAFTSAFE_MAIL_SAMPLES names no folder")),
        report(Check("a", "passed", smtp=["agent"])),
        report(PASSED, unavailable={"140": "No package"}),
    ],
)
def test_a_run_passes_only_if_checks_ran_and_all_passed(bad):
    assert not bad.ok


def test_only_checks_on_outside_mail_may_be_skipped():
    assert report(PASSED, Check("b", "skipped", detail="DRAFTSAFE_MAIL_SAMPLES names no folder")).ok


def test_the_weakest_isolation_is_reported():
    checks = [Check("a", isolation=["namespace"]), Check("b", isolation=["proxy"])]
    assert report(*checks).isolation == "proxy"


def test_an_esr_is_chosen_by_its_series_alone():
    listing = """
thunderbird | 1:153.1.0esr-1~deb12u1 | security Packages
thunderbird | 1:140.13.0esr-1~deb12u1 | security Packages
thunderbird | 1:140.12.0esr-1~deb12u1 | main Packages
"""
    assert newest_offered(listing, "140") == "1:140.13.0esr-1~deb12u1"
    assert newest_offered(listing, "14") is None


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [("notes.txt", b"Hello", "holds no mail"), ("a.eml", b"", "is empty")],
)
def test_files_that_are_not_mail_are_refused_before_anything_starts(tmp_path, name, data, words):
    (tmp_path / name).write_bytes(data)
    for path in (tmp_path, tmp_path / name):
        with pytest.raises(HarnessError, match=words):
            survey([path])
