"""`draftsafe setup`: it shows each change before making it, and can be run again."""

import os
import sys

import click

from draftsafe.bridge import Failure
from draftsafe.launcher.channel import find_channel, no_channel
from draftsafe.launcher.errors import UpdateError
from draftsafe.setup import guiding, native, registering
from draftsafe.setup.addon import OLDEST_THUNDERBIRD, Xpi, shipped_xpi
from draftsafe.setup.clients import NAMES, Client, known_clients
from draftsafe.setup.computer import Computer
from draftsafe.setup.entry import new_entry
from draftsafe.setup.programs import find_program, last_line, run_own
from draftsafe.setup.registering import Ask
from draftsafe.setup.thunderbird import Profile, find_installs

INDEX_NOTICE = """\
To search quickly, Draftsafe keeps an index: a readable copy of your mail's text, on this disk.
Turn it off in the add-on's settings, or with DRAFTSAFE_INDEX=off.
"""


@click.command()
@click.option(
    "--client",
    "chosen",
    type=click.Choice(NAMES),
    multiple=True,
    help="Only this client, found or not. May be repeated.",
)
@click.option("--yes", is_flag=True, help="Make each change without asking.")
@click.option("--print", "only_print", is_flag=True, help="Print the lines to add; change nothing.")
@click.option(
    "--auto-update/--no-auto-update", default=None, help="Have the server install signed updates."
)
@click.option(
    "--native/--experiment",
    "use_native",
    default=None,
    help="The add-on's build.  [default: the installed one, or else --experiment]",
)
@click.option(
    "--wait",
    type=click.IntRange(0),
    default=600,
    metavar="SECONDS",
    help="How long to wait for Thunderbird; 0 for not at all.  [default: 600]",
)
@click.option("--remove", is_flag=True, help="Undo the set-up, and offer to erase the index.")
def setup(
    chosen: tuple[str, ...],
    yes: bool,
    only_print: bool,
    auto_update: bool | None,
    use_native: bool | None,
    wait: int,
    remove: bool,
) -> None:
    """Register Draftsafe with your MCP clients, and lead you through installing the add-on."""
    if remove and (only_print or (auto_update, use_native) != (None, None)):
        raise click.UsageError("--remove goes only with --client and --yes.")
    computer = Computer.this()
    known = known_clients(computer)
    clients = [it for it in known if (it.name in chosen if chosen else it.is_installed)]
    ask: Ask = (lambda question: True) if yes else _confirm
    if remove:
        whole = all([registering.unregister(client, ask) for client in clients])  # noqa: C419
        if not chosen:
            _remove_the_rest(computer, ask)
        sys.exit(0 if whole else 1)

    if auto_update:
        _mention_missing_channel()
    program, env = str(find_program("draftsafe")), registering.variables(computer, auto_update)
    if only_print:
        _print_lines(clients, known, program, env)
        return
    profiles = _find_profiles(computer)
    xpi = _choose_build(profiles, use_native)
    click.echo(INDEX_NOTICE)
    done = [registering.register(it, new_entry(it, program, env), ask) for it in clients]
    if not clients:
        _print_lines(clients, known, program, env)
    _install_addon(computer, profiles, xpi, ask, wait)
    if not all(done):
        raise click.ClickException("A client's file needs the lines above, added by hand.")


def _confirm(question: str) -> bool:
    try:
        return click.confirm(question, default=True)
    except click.Abort:
        raise click.ClickException("No answer. --yes makes each change without asking.") from None


def _mention_missing_channel() -> None:
    if not find_channel(os.environ):
        click.echo(no_channel().message, err=True)


def _print_lines(
    clients: list[Client], known: list[Client], program: str, env: dict[str, str]
) -> None:
    for client in clients:
        click.echo(f"{client.title}, in {client.file}\n")
        registering.show_lines(client, new_entry(client, program, env))
    if not clients:
        click.echo("No MCP client was found. Name one with --client, or give yours these lines:\n")
        usual = next(it for it in known if it.name == "claude-desktop")
        registering.show_lines(usual, new_entry(usual, program, env))


def _find_profiles(computer: Computer) -> list[Profile]:
    installs = find_installs(computer)
    profiles = [profile for install in installs for profile in install.profiles]
    versions = [profile.version for profile in profiles if profile.version]
    if not installs:
        click.echo(f"Thunderbird was not found. Draftsafe needs {OLDEST_THUNDERBIRD} or newer.")
    elif versions and max(versions) < OLDEST_THUNDERBIRD:
        click.echo(f"Thunderbird {max(versions)} is too old: update it to {OLDEST_THUNDERBIRD}+.")
    else:
        click.echo(f"Found Thunderbird ({', '.join(install.kind for install in installs)}).")
    return profiles


def _choose_build(profiles: list[Profile], use_native: bool | None) -> Xpi:
    if use_native is None:
        use_native = any(it.blocks_experiments or (it.xpi and it.xpi.native) for it in profiles)
    if not (xpi := shipped_xpi(use_native)):
        raise click.ClickException(
            "This copy of Draftsafe has no add-on in it. From a checkout, run `uv tool install .` "
            "and use that copy."
        )
    return xpi


def _install_addon(
    computer: Computer, profiles: list[Profile], xpi: Xpi, ask: Ask, wait: int
) -> None:
    if xpi.native:
        _register_host(computer, ask)
    running = guiding.health()
    installed = [profile.xpi for profile in profiles if profile.xpi]
    old_run = None
    if any(it.makes_needless(xpi) for it in installed):
        is_on = any(profile.xpi and profile.enabled for profile in profiles)
        advice = "" if is_on else " Turn it on in Thunderbird, under Add-ons and Themes."
        click.echo(f"The add-on is installed already.{advice}")
    elif isinstance(running, Failure) or installed or xpi.native:
        guiding.hand_over(xpi)
        old_run = running["run"] if installed and not isinstance(running, Failure) else None
    if wait:
        guiding.await_connection(wait, old_run)


def _register_host(computer: Computer, ask: Ask) -> None:
    program = find_program(native.HOST_PROGRAM)
    if native.registered_program(computer) != program:
        file = native.manifest_files(computer)[0]
        click.echo(f"The native build needs {file}, which lets the add-on start {program}")
        if not ask("Write it?"):
            raise click.ClickException("The native build cannot work without that file.")
        native.register(computer, program)


def _remove_the_rest(computer: Computer, ask: Ask) -> None:
    file = native.manifest_files(computer)[0]
    if file.exists() and ask(f"Remove {file}?"):
        native.unregister(computer)
    if ask("Erase the search index, which holds your mail's text?"):
        if (erased := run_own("index", "erase")).returncode:
            raise click.ClickException(last_line(erased.stderr))
        click.echo("The index is erased.")
    click.echo("To finish, remove the add-on in Thunderbird, under Add-ons and Themes.")


def main(argv: list[str]) -> int:
    try:
        setup(argv, prog_name="draftsafe setup")
    except UpdateError as error:
        click.echo(f"Error: {error.message}", err=True)
    except OSError as error:
        click.echo(f"Error: {error.filename} cannot be written: {error.strerror}.", err=True)
    return 1
