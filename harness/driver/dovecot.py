"""Writes the settings of a Dovecot that needs no root. Version 2.4 renamed many of 2.3's."""

import os
import subprocess
from pathlib import Path

from harness.errors import HarnessError

SPECIAL_USE = {
    "Drafts": "Drafts",
    "Sent": "Sent",
    "Archives": "Archive",
    "Junk": "Junk",
    "Trash": "Trash",
}
SERIES = {
    "2.3": """
disable_plaintext_auth = no
mail_location = maildir:~/mail:LAYOUT=fs
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={owner} gid={group} home={folder}/home
}}
""",
    "2.4": """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
auth_allow_cleartext = yes
mail_driver = maildir
mail_path = ~/mail
mailbox_list_layout = fs
passdb static {{
  password = {password}
}}
userdb static {{
  fields {{
    uid = {owner}
    gid = {group}
    home = {folder}/home
  }}
}}
""",
}
COMMON = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = /dev/stderr
protocols = imap
listen = 127.0.0.1
ssl = no
default_internal_user = {owner}
default_internal_group = {group}
default_login_user = {owner}
first_valid_uid = 1
first_valid_gid = 0
mail_fsync = never
# With it, the first two clients of a new account can deadlock, and one is dropped.
mailbox_list_index = no
mail_max_userip_connections = 100
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
namespace inbox {{
  inbox = yes
  separator = /
{mailboxes}
}}
"""
MAILBOX = "mailbox {name} {{\n auto = subscribe\n special_use = \\{use}\n}}"


def configure(program: str, root: Path, port: int, password: str) -> Path:
    """Makes its folder in `root`, and returns its settings file."""
    # Windows has neither, and imports the harness.
    import grp
    import pwd

    version = subprocess.check_output([program, "--version"], text=True).strip()
    if not (own := SERIES.get(".".join(version.split(".")[:2]))):
        raise HarnessError(f"Dovecot is {version}. Install {' or '.join(SERIES)}.")
    # Dovecot will not keep mail as root.
    owner = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam("nobody")
    group = os.getegid() if os.geteuid() else owner.pw_gid
    folder = root / "dovecot"
    (folder / "home").mkdir(parents=True)
    os.chown(folder / "home", owner.pw_uid, group)
    for passage in (root, folder):
        passage.chmod(0o711)
    settings = folder / "dovecot.conf"
    settings.write_text(
        (own + COMMON).format(
            folder=folder,
            owner=owner.pw_name,
            group=grp.getgrgid(group).gr_name,
            password=password,
            port=port,
            mailboxes="\n".join(MAILBOX.format(name=n, use=u) for n, u in SPECIAL_USE.items()),
        )
    )
    return settings
