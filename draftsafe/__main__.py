"""`python -m draftsafe`."""

from draftsafe.cli import main

raise SystemExit(main())
