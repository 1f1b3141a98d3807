"""`python -m release`, and `release` in a checkout's environment."""

from release.command import main

main()
