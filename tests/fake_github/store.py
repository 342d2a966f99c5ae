"""The bare repository. As on GitHub, forks keep their objects in it too."""

import os
import subprocess
import textwrap
from functools import cache

from tests.fake_github.diffs import parse_diff
from tests.fake_github.state import Rejected
from tests.repo import GIT_ENV

SERVING = ["-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true"]


class Store:
    def __init__(self, path, source=None):
        self.path = path
        create = ["clone", "--shared", str(source)] if source else ["init", "-b", "main"]
        subprocess.run(["git", *create, "-q", "--bare", "--template=", path], env=GIT_ENV, check=True)
        self.merge_base = cache(self.merge_base)
        self.diff = cache(self.diff)
        self.read = cache(self.read)

    def run(self, *args, data=b"", **env):
        return subprocess.run(
            ["git", *args], cwd=self.path, env=GIT_ENV | env, input=data, capture_output=True
        )

    def git(self, *args, data=b"", **env):
        done = self.run(*args, data=data, **env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def set_ref(self, name, sha):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(sha + "\n")

    def commit(self, parent, files, message, author, time):
        """Text is dedented, bytes are written as they are, and None deletes."""
        stream = [b"commit refs/scratch\nmark :1\n", f"committer {author} <> {time} +0000\n".encode()]
        stream += [_data(message.encode()), f"from {parent}\n".encode() if parent else b""]
        for name, content in files.items():
            path = b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(name))
            if content is None:
                stream.append(b"D %s\n" % path)
            else:
                raw = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
                stream += [b"M 100644 inline %s\n" % path, _data(raw)]
        stream.append(b"\nget-mark :1\nreset refs/scratch\n")
        return self.git("fast-import", "--quiet", data=b"".join(stream)).decode().strip()

    def merge(self, ours, theirs, message, squash=False):
        merged = self.run("merge-tree", "--write-tree", ours, theirs)
        if merged.returncode:
            raise Rejected(405, "Pull Request is not mergeable")
        parents = ["-p", ours] if squash else ["-p", ours, "-p", theirs]
        return (
            self.git("commit-tree", merged.stdout.decode().strip(), *parents, "-m", message).decode().strip()
        )

    def has(self, sha):
        return self.run("cat-file", "-e", f"{sha}^{{commit}}").returncode == 0

    def read(self, sha, path):
        done = self.run("cat-file", "blob", f"{sha}:{path}")
        return None if done.returncode else done.stdout

    def merge_base(self, one, other):
        return self.run("merge-base", one, other).stdout.decode().strip() or None

    def diff(self, old, new, context=3):
        return parse_diff(self.git("diff", "-z", "--raw", "--no-abbrev", "-M", f"-U{context}", old, new))

    def upload_pack(self, protocol, request=None):
        """One exchange of git's smart HTTP. With no request, the advertisement."""
        command = [*SERVING, "upload-pack", "--stateless-rpc", "."]
        if request is not None:
            return self.run(*command, data=request, GIT_PROTOCOL=protocol).stdout
        banner = b"" if "version=2" in protocol else b"001e# service=git-upload-pack\n0000"
        return banner + self.git(*command, "--advertise-refs", GIT_PROTOCOL=protocol)


def _data(raw):
    return b"data %d\n%s\n" % (len(raw), raw)
