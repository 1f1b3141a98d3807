"""Stands in for pip where a test is not about pip, which takes a second or more to start."""

import sys
import sysconfig
import zipfile
from pathlib import Path

environment = Path(sys.argv[sys.argv.index("--python") + 1]).parent.parent
with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
    wheel.extractall(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
