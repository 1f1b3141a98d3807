"""The guards on network requests."""

from harness.sabotage.guards import RELEASE, SMOKE
from harness.sabotage.mutation import Sabotage

SABOTAGES = (
    Sabotage(
        "redirect-followed",
        "P7",
        "addon/approval/kinds/unsubscribe.js",
        'redirect: "manual"',
        'redirect: "follow"',
        f"{SMOKE}unsubscribe.py::test_no_cookie_is_sent_and_no_redirect_followed",
    ),
    Sabotage(
        "origin-names-the-install",
        "P7",
        "addon/approval/kinds/unsubscribe.js",
        'mode: "same-origin",',
        "",
        f"{SMOKE}unsubscribe.py::"
        "test_no_header_tells_this_install_from_another_and_a_refusal_is_told",
    ),
    Sabotage(
        "first-second-trusted",
        "P7",
        "addon/approval/kinds/unsubscribe.js",
        "item.arrived + 1000 <= began",
        "item.arrived <= began",
        f"{SMOKE}unsubscribe.py::test_trust_does_not_cover_mail_from_the_second_in_which_it_began",
    ),
    Sabotage(
        "updates-on-by-default",
        "P7",
        "draftsafe/launcher/start.py",
        'get("DRAFTSAFE_AUTO_UPDATE") == "1"',
        'get("DRAFTSAFE_AUTO_UPDATE") != "0"',
        f"{RELEASE}launch.py::test_updates_are_off_until_turned_on",
    ),
)
