"""A real git repository, built from small pieces of text."""

import os
import subprocess
import textwrap
from pathlib import Path

GIT_ENV = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "author",
    "GIT_AUTHOR_EMAIL": "author@example.com",
    "GIT_COMMITTER_NAME": "author",
    "GIT_COMMITTER_EMAIL": "author@example.com",
}


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "--template=", "-b", "main")

    def git(self, *args, **env):
        done = subprocess.run(["git", *args], cwd=self.path, env=GIT_ENV | env, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())

    def commit(self, files=None, message="change", date=None):
        self.write(files or {})
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date} if date else {}
        self.git("commit", "-q", "--allow-empty", "-m", message, **dates)
        return self.git("rev-parse", "HEAD")

    def change(self, base, head):
        """Commit `base` on main and `head` on the branch `topic`, which stays checked out."""
        first = self.commit(base)
        self.git("checkout", "-q", "-b", "topic")
        return first, self.commit(head)


def branchy(name, complexity, indent=""):
    """A Python function of exactly this complexity."""
    lines = [f"def {name}(x):"]
    for n in range(complexity):
        lines += [f"    if x == {n}:", f"        x += {n}"]
    return "".join(f"{indent}{line}\n" for line in [*lines, "    return x"])
