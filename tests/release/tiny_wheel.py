"""Wheels with the real launcher and a server of fifty lines, which install in a moment."""

import io
import sysconfig
import zipfile
from pathlib import Path

from draftsafe.launcher.bundle import REQUIREMENTS, wheel_name
from release.project import ROOT

TINY = Path(__file__).parent / "tiny"


def zipped(members, compression=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def metadata(name, version):
    folder = f"{name}-{version}.dist-info"
    return {
        f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{folder}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{folder}/RECORD": "",
    }


def wheel_files(version, flaw="", real_pip=False):
    real = ["draftsafe/__main__.py", "draftsafe/cli.py"]
    real += [path.relative_to(ROOT).as_posix() for path in ROOT.glob("draftsafe/launcher/*.py")]
    files = {name: (ROOT / name).read_bytes() for name in real} | metadata("draftsafe", version)
    files |= {
        "draftsafe/__init__.py": f'__version__ = "{version}"\n',
        "draftsafe/server.py": (TINY / "server.py").read_bytes(),
        "draftsafe/flaw.txt": flaw,
        "draftsafe/index/command.py": f"def main(argv):\n    print('{version}', *argv)\n",
        "mishaps.py": (TINY / "mishaps.py").read_bytes(),
        # The launcher's dependencies are borrowed from the environment that runs the tests.
        "tiny.pth": f"{sysconfig.get_path('purelib')}\nimport mishaps\n",
    }
    if not real_pip:
        files["pip/__init__.py"] = ""
        files["pip/__main__.py"] = (TINY / "unzip_as_pip.py").read_bytes()
    return files


def bundle(version, files, requirements=""):
    return zipped({wheel_name(version): zipped(files), REQUIREMENTS: requirements})
