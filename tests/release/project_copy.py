"""A copy of this project in a git repository of its own, with the real `release` command in it."""

import os
import shutil
import subprocess
import sys

from release import checkout
from release.build import Dist
from release.check import Step, Subject, run_steps
from release.programs import run, tool_path
from release.project import ROOT, read_version

SOURCE = ("addon", "draftsafe", "release")
BESIDE = (".gitignore", "CHANGELOG.md", "LICENSE", "README.md", "pyproject.toml", "uv.lock")
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Project:
    def __init__(self, root):
        self.root = root

    @classmethod
    def fresh(cls, root):
        """From the working tree, and with no channel, whatever this checkout pins."""
        for name in SOURCE:
            shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in BESIDE:
            shutil.copy(ROOT / name, root / name)
        project = cls(root)
        project.write("CHANGELOG.md", f"## {project.dist.version}\n\nNews.\n")
        project.git("init", "--quiet")
        project.commit()
        return project

    def copy(self, root):
        return Project(shutil.copytree(self.root, root))

    @property
    def dist(self):
        return Dist(self.root / "dist", read_version(self.root))

    @property
    def subject(self):
        return Subject(self.root, self.dist)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def git(self, *words):
        who = ("-c", "user.name=Tests", "-c", "user.email=tests@draftsafe.test")
        return run("git", *who, *words, cwd=self.root, env=GIT)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Change")
        return checkout.commit(self.root)

    def release(self, *words, **env):
        clean = {name: value for name, value in os.environ.items() if "DRAFTSAFE" not in name}
        return subprocess.run(
            [sys.executable, "-m", "release", *map(str, words)],
            cwd=self.root,
            env=clean | {"PATH": tool_path()} | env,
            capture_output=True,
            encoding="utf-8",
        )

    def succeed(self, *words, **env):
        done = self.release(*words, **env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def pass_check(self):
        """The real gate around one step that takes dist/ as it is."""
        run_steps(self.subject, [Step("build", lambda _: None, builds=True)], print)
