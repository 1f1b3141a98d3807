"""What the checks on reading mail share: made-up mail and files, and two measuring commands."""
