"""`doctor`'s checks of Thunderbird, the installed add-on's state and file, and its native host."""

import shutil
from collections.abc import Iterator, Mapping

from draftsafe.setup import native
from draftsafe.setup.addon import OLDEST_THUNDERBIRD, Xpi, shipped_xpi
from draftsafe.setup.computer import Computer
from draftsafe.setup.finding import Finding, broken, ok, warning
from draftsafe.setup.thunderbird import Profile, find_installs


def check_addon(
    computer: Computer, connected: bool, signed: Mapping[str, str]
) -> Iterator[Finding]:
    """`signed`: the SHA-256 of each XPI that a verified manifest has named."""
    installs = find_installs(computer)
    profiles = [profile for install in installs for profile in install.profiles]
    holders = [(profile, profile.xpi) for profile in profiles if profile.xpi]
    newest = max((profile.version for profile in profiles if profile.version), default=None)
    if connected and not holders:
        message = "The add-on answers from a profile that is not listed, so its file is unchecked."
        yield warning("add-on", "unlisted_profile", message, "Compare it with SHA256SUMS yourself.")
    elif computer.is_wsl and not holders:
        yield broken(
            "thunderbird",
            "wsl",
            "This is WSL. It has its own 127.0.0.1 and files, apart from Thunderbird's on Windows.",
            "Install Draftsafe on Windows, and have the client in WSL run that draftsafe.exe.",
        )
    elif not installs:
        next_step = f"Install Thunderbird {OLDEST_THUNDERBIRD} or newer, and start it once."
        yield broken("thunderbird", "no_thunderbird", "Thunderbird was not found.", next_step)
    elif newest and newest < OLDEST_THUNDERBIRD:
        next_step = f"Update it to {OLDEST_THUNDERBIRD} or newer."
        yield broken("thunderbird", "old_thunderbird", f"Thunderbird is {newest}.", next_step)
    else:
        yield ok("thunderbird", f"Found ({', '.join(install.kind for install in installs)}).")
        if not holders:
            message = "The add-on is in none of Thunderbird's profiles."
            yield broken("add-on", "addon_missing", message, "Run `draftsafe setup`.")
        # A profile that has it turned off is no fault while another has it on.
        in_use = [(profile, xpi) for profile, xpi in holders if profile.enabled] or holders
        for profile, xpi in in_use:
            yield _check_state(profile, xpi, connected)
            yield _check_file(xpi, signed)
        if any(xpi.native for _, xpi in in_use):
            yield _check_host(computer)


def _check_state(profile: Profile, xpi: Xpi, connected: bool) -> Finding:
    where = f"in the profile {profile.folder.name}"
    if profile.blocks_experiments and not xpi.native and not (connected and profile.enabled):
        message = f"Thunderbird blocks add-ons with an Experiment {where}."
        return broken("add-on", "experiments_blocked", message, "Run `draftsafe setup --native`.")
    if not profile.enabled:
        next_step = "Turn it on in Thunderbird, under Add-ons and Themes."
        return broken("add-on", "addon_disabled", f"The add-on is turned off {where}.", next_step)
    return ok("add-on", f"{xpi.release_name} is turned on {where}.")


def _check_file(xpi: Xpi, signed: Mapping[str, str]) -> Finding:
    shipped = shipped_xpi(xpi.native)
    if xpi.release_name in signed:
        expected, source = signed[xpi.release_name], "the signed release's"
    elif shipped and shipped.version == xpi.version:
        expected, source = shipped.sha256, "the one that came with this server"
    else:
        message = f"No hash is known for {xpi.release_name}, so the file is unchecked."
        return warning("add-on", "hash_unknown", message, "Run `draftsafe launch --update-now`.")
    if xpi.sha256 != expected:
        next_step = "Unless you built it, turn it off in Thunderbird and run `draftsafe setup`."
        return broken("add-on", "hash_differs", f"{xpi.path} differs from {source}.", next_step)
    return ok("add-on", f"Its file is {source}.")


def _check_host(computer: Computer) -> Finding:
    next_step = "Run `draftsafe setup --native`."
    if not (program := native.registered_program(computer)):
        return broken("host", "host_unregistered", "The native host is not registered.", next_step)
    if not shutil.which(program):
        message = f"The native host {program} is not there or is no program."
        return broken("host", "host_missing", message, next_step)
    return ok("host", f"Thunderbird starts {program}.")
