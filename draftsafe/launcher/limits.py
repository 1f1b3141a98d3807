"""Every limit of the launcher, with its reason."""

CHECK_EVERY_SECONDS = 4 * 3600  # Clients start the server many times a day.

MANIFEST_BYTES = 64 * 1024  # Real ones are about 1 KiB.
BUNDLE_BYTES = 32 * 1024 * 1024  # Packed or unpacked. Real ones are under 2 MiB.
MANIFEST_SECONDS = 30.0  # For the whole download, so that a drip cannot hold the updater.
BUNDLE_SECONDS = 300.0  # A real bundle at 7 KiB/s.
INSTALL_SECONDS = 1200.0  # pip fetches some 30 MiB.
HANDSHAKE_SECONDS = 60.0  # Nobody waits for the updater, so a busy machine gets time.

FIRST_ANSWER_SECONDS = 20.0  # Leaves the previous version time within most clients' 30 s.
STALL_SECONDS = 5.0  # The same for the least patient clients, which give up after 10 s.
STATE_LOCK_SECONDS = 3.0  # It is held for one small write.
EXIT_SECONDS = 2.0  # For a server to finish after its client has gone.

REMEMBERED_VERSIONS = 32  # Rolled-back versions and XPI hashes: keeps the state file small.
