"""The sandbox's Dovecot by itself, with no Thunderbird."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from harness import wait_for
from harness.driver import dovecot
from harness.driver.enclosure import Enclosure
from harness.driver.programs import require
from harness.imap import PASSWORD, log_in

FOLDERS = ["INBOX", *dovecot.SPECIAL_USE]


def test_two_clients_may_be_the_first_at_once():
    """As Thunderbird and the harness are, when the account is made."""
    (program,) = require("dovecot")
    with closing(Enclosure()) as enclosure, ThreadPoolExecutor() as pool:
        port = enclosure.free_port()
        settings = dovecot.configure(program, enclosure.root, port, PASSWORD)
        home = f"{settings.parent}/home"
        settings.write_text(settings.read_text().replace(home, home + "/%{user}"))
        enclosure.spawn([program, "-F", "-c", settings], "dovecot.log")

        def logged_in(user):
            with suppress(ConnectionRefusedError):
                return log_in(enclosure, port, user)

        def visit(client, ask):
            client.list()
            return {ask(name)[0] for name in FOLDERS}

        wait_for(lambda: logged_in("early")).logout()
        for user in (f"new{number}" for number in range(50)):
            with logged_in(user) as one, logged_in(user) as other:
                counted = pool.submit(visit, other, lambda name: other.status(name, "(MESSAGES)"))
                assert visit(one, one.select) == counted.result() == {"OK"}
